package step

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestNarration(t *testing.T) {
	export := Control{Type: "button", Name: "Export"}
	for _, c := range []struct {
		step    Step
		control Control
		want    string
	}{
		{Step{Verb: Click, As: "Confirm"}, export, `Click button "Export"`},
		{Step{Verb: Click, Target: "the trash icon"}, Control{Type: "button"}, `Click the trash icon`},
		{Step{Verb: Click}, Control{Type: "link", Name: "Edit", Parent: &Control{Type: "row", Name: "Ana"}}, `Click link "Edit" in row "Ana"`},
		{Step{Verb: Fill, Value: "a \"b\"\n${c}"}, Control{Type: "field", Name: "Note"}, `Type "a \"b\"\n\${c}" into field "Note"`},
		{Step{Verb: Select, Value: "Standard"}, Control{Type: "radio group", Name: "Quality"}, `Select option "Standard" in radio group "Quality"`},
		{Step{Verb: Press, Value: "Enter"}, Control{}, `Press "Enter"`},
		{Step{Verb: AssertUnchecked}, Control{Type: "checkbox", Name: "Gift"}, `Assert checkbox "Gift" is not checked`},
		{Step{Verb: AssertCount, Value: "2"}, export, `Assert button "Export" appears 2 times`},
		{Step{Verb: AssertTooltip, Value: "Hi"}, export, `Assert button "Export" says "Hi"`},
		{Step{Verb: AssertPageText, Value: "Hi", Negated: true}, Control{}, `Assert the page does not show "Hi"`},
	} {
		if got := Narrate(c.step, c.control, Control{}); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

// awkwardText is made of the pieces that quoting, splitting and expanding might trip over.
func awkwardText() *rapid.Generator[string] {
	pieces := rapid.SampledFrom([]string{
		`"`, `'`, "`", `\`, "\n", "n", "${", "${x}", "}", "“", "”", "**", " ", ", ", ".", " and press Enter", " into ", "(as: x)", "/", "é", "你", "7",
	})
	return rapid.Custom(func(t *rapid.T) string {
		parts := rapid.SliceOfN(pieces, 0, 6).Draw(t, "pieces")
		return strings.Join(slices.Insert(parts, rapid.IntRange(0, len(parts)).Draw(t, "at"), "x"), "")
	})
}

func drawControl(t *rapid.T, depth int) Control {
	types := "button,link,field,text area,checkbox,radio group,select,combobox,slider,switch,dialog,menu,tabs,image,table,row,cell,file input,date picker,editor,tooltip,label"
	c := Control{Type: rapid.SampledFrom(strings.Split(types, ",")).Draw(t, "type"), Name: awkwardText().Draw(t, "name")}
	if depth < 2 && rapid.Bool().Draw(t, "inside") {
		c.Parent = new(drawControl(t, depth+1))
	}
	return c
}

// drawStep varies the example of a verb in everything that its sentence tells.
func drawStep(t *rapid.T, e entry) Step {
	steps, err := Parse(rapid.SampledFrom(e.examples).Draw(t, "example"))
	if err != nil {
		t.Fatal(err)
	}
	s := steps[0]
	switch text := awkwardText().Draw(t, "value"); {
	case s.Verb == Navigate && s.Value != "" || strings.Contains(e.sentence, "{address}"):
		s.Value = "/" + text
	case s.Verb == OpenMail || s.Verb == AssertMail:
		s.Value = text + "@example.test"
	case s.Value == "" && s.Extra != "", s.Verb == SetClock:
	case s.Verb != Press && strings.Contains(e.sentence, "{value}"), s.Verb == Script, s.Verb == AssertDownload:
		s.Value = text
	}
	if strings.Contains(e.sentence, "{extra}") || s.Verb == Send || s.Verb == Mock {
		s.Extra = awkwardText().Draw(t, "extra")
	}
	if strings.Contains(e.sentence, "{compar") {
		s.Compare = rapid.SampledFrom([]Comparison{Equal, AtLeast, AtMost, Greater, Less}).Draw(t, "compare")
		s.Value = "3"
	}
	if strings.Contains(e.sentence, "<") && (s.Verb != AssertSent || s.Extra == "") || s.Verb == AssertTooltip {
		s.Negated = rapid.Bool().Draw(t, "negated")
	}
	return s
}

func TestEveryNarratedSentenceParsesBackIntoItsStep(t *testing.T) {
	for _, e := range english().entries {
		if len(e.examples) == 0 {
			continue
		}
		t.Run(string(e.verb), rapid.MakeCheck(func(t *rapid.T) {
			want := drawStep(t, e)
			var c, onto Control
			if want.Target != "" && rapid.Bool().Draw(t, "found") {
				c, onto = drawControl(t, 0), drawControl(t, 0)
			}
			sentence := Narrate(want, c, onto)
			steps, err := Parse(sentence)
			if err != nil || len(steps) != 1 {
				t.Fatalf("%s: got %+v, %v", sentence, steps, err)
			}
			got := steps[0]
			nothing := func(string) (string, bool) { return "", false }
			got.Value, _ = Expand(got.Value, nothing)
			got.Extra, _ = Expand(got.Extra, nothing)
			want.Target, want.Onto = unlessEmpty(want.Target, c.or(want.Target)), unlessEmpty(want.Onto, onto.or(want.Onto))
			if summary(got) != summary(want) {
				t.Fatalf("%s\n got %s\nwant %s", sentence, summary(got), summary(want))
			}
		}))
	}
}

func TestAPlaceInDigitsGetsItsOwnEnding(t *testing.T) {
	for position, want := range map[string]string{"2": "second", "11": "11th", "21": "21st", "102": "102nd", "last": "last"} {
		if got := ordinal(position); got != want {
			t.Errorf("%s: got %q, want %q", position, got, want)
		}
	}
}
