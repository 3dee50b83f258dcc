package cart

import (
	"testing"

	"example.com/shop/money"
)

func TestTotal(t *testing.T) {
	tests := []struct {
		name   string
		prices []money.Cents
		want   money.Cents
	}{
		{"empty cart", nil, 0},
		{"one item + shipping", []money.Cents{1000}, 1499},
		{"free shipping from 50.00", []money.Cents{2000, 3000}, 5000},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := Total(test.prices...); got != test.want {
				t.Errorf("got %v, want %v", got, test.want)
			}
		})
	}
}
