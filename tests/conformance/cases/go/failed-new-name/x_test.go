package m

import (
	"os"
	"testing"
)

func TestRows(t *testing.T) {
	t.Run("sound", func(t *testing.T) {})
	t.Run(os.Getenv("ROW"), func(t *testing.T) { t.Fail() })
}
