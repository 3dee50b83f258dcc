package rows

import "testing"

func TestRows(t *testing.T) {
	t.Run("a row", func(t *testing.T) {})
	t.Run("a row", func(t *testing.T) { t.Fail() })
}

func TestSkips(t *testing.T) { t.Skip() }
