package dom

import (
	"errors"
	"testing"
)

func TestNumbersAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]float64{
		"3": 3, "Total: $1,250.50": 1250.5, "1.250,50 €": 1250.5, "1 250 kr": 1250, "12,5%": 12.5, "0,125": 0.125, ".5": 0.5,
		"-$4": -4, "$-5": -5, "–3": -3, "Balance: −2.5": -2.5, "($5.00)": -5, "(3)": 3, "A-17": 17, "Mugs – 4": 4,
		"1.250": 1.25, "1.250 €": 1250, "1.250.000": 1250000, "1,23,456": 123456, "7 items.": 7, "3.4K": 3400, "$2m": 2e6, "2m": 2, "5 kg": 5,
	} {
		if got, err := NewText(text).Number(""); got != want || err != nil {
			t.Errorf("%q is %v, %v", text, got, err)
		}
	}
	for text, want := range map[string]error{"": ErrNoNumber, "none": ErrNoNumber, "1.2.3": ErrNoNumber, "3 of 12": ErrManyNumbers} {
		if got, err := NewText(text).Number(""); !errors.Is(err, want) {
			t.Errorf("%q is %v, %v", text, got, err)
		}
	}
}

func TestTheLanguageDecidesWhatALoneSeparatorMeans(t *testing.T) {
	for _, c := range []struct {
		text, language string
		want           float64
	}{{"1.234", "de-AT", 1234}, {"1.234", "en", 1.234}, {"1,234", "de", 1.234}, {"1,234", "en", 1234}, {"$1,234", "de", 1234}} {
		if got, err := NewText(c.text).Number(c.language); got != c.want || err != nil {
			t.Errorf("%+v is %v, %v", c, got, err)
		}
	}
}
