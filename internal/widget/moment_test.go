package widget

import "testing"

func TestATextTellsADateInAnyForm(t *testing.T) {
	day, end, noon := Moments("2031-03-09")[0], Moments("2031-03-14")[0], Moments("2:30 PM")[0]
	for _, c := range []struct {
		moments []Moment
		order   order
		yes, no []string
	}{
		{[]Moment{day}, "", []string{"03/09/2031", "9.3.31", "March 9th, 2031", "Sun, 9 Mar 2031", "Mar 9", "2031年3月9日", "2031-03-09 10:00"},
			[]string{"2031-09-03", "03/09/2030", "March 8, 2031", "September 3, 2031", "March 2031", "", "2031-03-09 – 2031-03-14"}},
		{[]Moment{day}, "dmy", []string{"09/03/2031", "March 9, 2031"}, []string{"03/09/2031"}},
		{[]Moment{day, end}, "", []string{"2031-03-09 to 2031-03-14", "Mar 9 – 14, 2031", "9 – 14 March 2031", "Mar 9, 2031 - Mar 14, 2031"},
			[]string{"2031-03-09", "2031-03-14 to 2031-03-09", "Mar 9 – 15, 2031", "Mar 9 – Apr 14, 2031"}},
		{[]Moment{noon}, "", []string{"14:30", "02:30 PM", "2:30pm", "14:30:00"}, []string{"02:30", "2:30 AM", "14:03"}},
	} {
		for want, texts := range map[bool][]string{true: c.yes, false: c.no} {
			for _, text := range texts {
				if tells(text, c.moments, c.order) != want {
					t.Errorf("%q tells %v in order %q: got %v", text, c.moments, c.order, !want)
				}
			}
		}
	}
}

func TestAColumnIsInOrderByWhatItsValuesMean(t *testing.T) {
	for _, ascending := range [][]string{
		{"$9", "$25", "$1,100"}, {"-3", "0.5", "2"}, {"Dec 1, 2030", "Apr 2, 2031"}, {"31/01/2031", "01/02/2031"}, {"ana", "Bo", "Émile", "Zoe"}, {"Desk 2", "Desk 10"},
	} {
		if !isInOrder(ascending, 1) {
			t.Errorf("%q does not ascend", ascending)
		}
	}
	for _, texts := range [][]string{{"$100", "$25", "$9"}, {"Apr 2, 2031", "Dec 1, 2030"}, {"Bo", "Ana", "Zoe"}} {
		if isInOrder(texts, 1) {
			t.Errorf("%q ascends", texts)
		}
	}
}
