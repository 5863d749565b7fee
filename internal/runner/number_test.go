package runner

import "testing"

func TestReadNumber(t *testing.T) {
	for text, want := range map[string]float64{
		"3": 3, "Total: $1,250.50": 1250.5, "1.250,50 €": 1250.5, "1 250 kr": 1250, "12,5%": 12.5, "0,125": 0.125,
		"-$4": -4, "Balance: −2.5": -2.5, "A-17": 17, "1.250": 1.25, "1.250.000": 1250000, "7 items.": 7,
	} {
		if got, err := readNumber(text); got != want || err != nil {
			t.Errorf("%q is %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "none", "3 of 12", "1.2.3"} {
		if got, err := readNumber(text); err == nil {
			t.Errorf("%q is %v", text, got)
		}
	}
}
