package money_test

import (
	"fmt"
	"testing"

	"example.com/shop/money"
)

func TestParseRejects(t *testing.T) {
	for _, text := range []string{"12", "12.5", "-1.00", "1/2"} {
		t.Run(text, func(t *testing.T) {
			if cents, err := money.Parse(text); err == nil {
				t.Errorf("got %v, want an error", cents)
			}
		})
	}
}

func FuzzRoundTrip(f *testing.F) {
	f.Add(uint64(0))
	f.Add(uint64(1205))
	f.Fuzz(func(t *testing.T, amount uint64) {
		want := money.Cents(amount)
		if got, err := money.Parse(want.String()); err != nil || got != want {
			t.Errorf("got %v, %v, want %v", got, err, want)
		}
	})
}

func ExampleCents_String() {
	fmt.Println(money.Cents(1205))
	// Output: 12.05
}
