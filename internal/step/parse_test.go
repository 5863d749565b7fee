package step

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/plainstep/plainstep/internal/diag"
)

var update = flag.Bool("update", false, "rewrite the expected files")

// summary writes the fields of a step that are set.
func summary(s Step) string {
	text := string(s.Verb)
	for _, field := range []struct {
		name  string
		value any
	}{
		{"target", s.Target}, {"onto", s.Onto}, {"ignored", strings.Join(s.IgnoredList(), " | ")}, {"value", strings.ReplaceAll(s.Value, "\n", "⏎")}, {"extra", s.Extra}, {"method", s.Method},
		{"status", s.Status}, {"duration", s.Duration}, {"compare", s.Compare}, {"negated", s.Negated}, {"as", s.As},
	} {
		switch field.value {
		case "", 0, time.Duration(0), Equal, false:
		default:
			text += fmt.Sprintf(" %s‹%v›", field.name, field.value)
		}
	}
	if s.Whole != nil {
		text += fmt.Sprintf(" whole‹%s, %d›", s.Whole.Target, s.Whole.Replaces)
	}
	return text
}

func compareWithFile(t *testing.T, file string, rewrite func(old string) string) {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	got := rewrite(string(data))
	if *update {
		if err := os.WriteFile(file, []byte(got), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if got != string(data) {
		t.Errorf("%s is out of date: run the test with -update, and read the difference", file)
	}
}

func TestSentences(t *testing.T) {
	compareWithFile(t, "testdata/sentences.txt", func(old string) string {
		var text strings.Builder
		for line := range strings.Lines(old) {
			if line[0] == '\t' {
				continue
			}
			if text.WriteString(line); line[0] == '#' || line[0] == '\n' {
				continue
			}
			steps, err := Parse(strings.TrimSpace(line))
			if err != nil {
				fmt.Fprintf(&text, "\terror: %v\n", err)
			}
			for _, s := range steps {
				fmt.Fprintf(&text, "\t%s\n", summary(s))
			}
		}
		return text.String()
	})
}

func TestReferenceIsCurrent(t *testing.T) {
	compareWithFile(t, "../../docs/steps.md", func(old string) string {
		introduction, _, _ := strings.Cut(old, " -->\n")
		return introduction + " -->\n\n" + Reference()
	})
}

func TestEveryExampleIsItsOwnVerb(t *testing.T) {
	for _, e := range english().entries {
		for _, example := range e.examples {
			if steps, err := Parse(example); err != nil || steps[0].Verb != e.verb {
				t.Errorf("%s: got %+v, %v; want %s", example, steps, err, e.verb)
			}
		}
	}
}

func TestEachStepUnderlinesItsOwnWords(t *testing.T) {
	line := `Type "é" into Search, then press Enter.`
	steps, err := Parse(line)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{`Type "é" into Search`, "press Enter"} {
		if p := steps[i].Place; steps[i].Text != want || p.Excerpt[p.Start:p.End] != want {
			t.Errorf("step %d is %q at %+v, want %q", i, steps[i].Text, p, want)
		}
	}
}

func TestTheNearestFormIsSuggested(t *testing.T) {
	for line, want := range map[string]string{
		"Clik Save":                 "Did you mean: Click Save",
		"Expect Save to be visibel": "Did you mean: Expect Save to be visible",
		"Drag the card":             `Drag "Paint fence" onto "Done"`,
		"Tpye \"a\" into Name":      `Did you mean: Type "a" into Name`,
		`Click "Phones" in the menu. Type in the search field.`: `Type "ana" into Username`,
	} {
		_, err := Parse(line)
		if d, ok := errors.AsType[*diag.Diagnostic](err); !ok || !strings.Contains(d.Suggestion, want) {
			t.Errorf("%s: got %#v, want the suggestion %q", line, err, want)
		}
	}
}

func TestNoAdviceIsGivenThatMeansSomethingElse(t *testing.T) {
	for _, line := range []string{
		"Verify the payment went through", "Group the table by Price", "Pack Lisbon in City", "Check for errors",
		"Wait for the upload to finish", "Verify that all rows are not checked", "1 email should be delivered", `Chat "a" to Bo`,
	} {
		_, err := Parse(line)
		if d, ok := errors.AsType[*diag.Diagnostic](err); !ok || d.Suggestion != "" {
			t.Errorf("%s: got %#v", line, err)
		}
	}
}

func TestTheSentenceThatIsNotUnderstoodIsUnderlined(t *testing.T) {
	_, err := Parse(`Click "Phones" in the menu. Type in the search field. Press Enter.`)
	if d, ok := errors.AsType[*diag.Diagnostic](err); !ok || d.Place.Excerpt[d.Place.Start:d.Place.End] != "Type in the search field" {
		t.Errorf("got %#v", err)
	}
}

func TestASentenceOfSeveralMeaningsGetsTheStepToWrite(t *testing.T) {
	advised := map[string]bool{}
	for line, want := range map[string]string{
		`Search for "blue mug"`:                `Type "blue mug" into the search box and press Enter`,
		`I search for ${word} in Find a book`:  `Type "${word}" into Find a book and press Enter`,
		"Submit the contact form":              `Click the "Save" button`,
		"Fill in the form":                     `Type "Ana" into the Name field`,
		"Log in as the demo user":              `Type "ana" into Username`,
		"Then log out":                         `Click Sign out`,
		"Submit the changes":                   `Click the Submit button`,
		"Check that the priority is critical":  `Expect the priority to have text "critical"`,
		"Empty the cart":                       `Click the "Empty" button`,
		"Verify that Email is required":        `Expect the page to show "Email is required"`,
		"Check that Phone is optional":         "Expect Phone not to be marked as required",
		"The Email field should be invalid":    `Expect the page to show "Enter a valid value"`,
		"Expect Name to be editable":           "Expect Name to be enabled, and expect Name not to be read-only",
		"Expect the URL to match /cart/":       `Expect the URL to contain "/orders/"`,
		`Expect the title to start with "A"`:   `Expect the title to contain "A"`,
		`Expect the code to start with "A.1/"`: `Expect the code to match /^A\.1\//`,
		`Expect the file to end with ".pdf"`:   `Expect the file to match /\.pdf$/`,
	} {
		_, err := Parse(line)
		if d, ok := errors.AsType[*diag.Diagnostic](err); !ok || !strings.Contains(d.Suggestion, "rite: "+want) {
			t.Errorf("%s: got %#v, want the suggestion %q", line, err, want)
		}
		advised[want] = true
	}
	if len(advised) != len(commonSentences())+len(unquotedWord()) {
		t.Errorf("%d of %d pieces of advice were tried", len(advised), len(commonSentences())+len(unquotedWord()))
	}
}

// Any words at all give either an error or steps that keep every quoted text, and how they were typed makes no difference.
func TestNoQuotedTextIsDroppedAndSpellingMakesNoDifference(t *testing.T) {
	var examples []string
	for _, e := range english().entries {
		examples = append(examples, e.examples...)
	}
	vocabulary := strings.Fields(`and then , not the to in with is "q1" "q2" "q3" button click expect page 3 should`)
	rapid.Check(t, func(t *rapid.T) {
		words := strings.Split(rapid.SampledFrom(examples).Draw(t, "example"), " ")
		for _, word := range rapid.SliceOfNDistinct(rapid.SampledFrom(vocabulary), 0, 3, rapid.ID).Draw(t, "words") {
			words = slices.Insert(words, rapid.IntRange(1, len(words)).Draw(t, "at"), word)
		}
		line := strings.Join(words, " ")
		steps, err := Parse(line)
		if err != nil {
			return
		}
		var read string
		for _, s := range steps {
			read += summary(s) + "\n"
		}
		for _, text := range []string{"q1", "q2", "q3"} {
			if strings.Contains(line, text) && !strings.Contains(read, text) {
				t.Fatalf("%s\nlost %s: %s", line, text, read)
			}
		}
		retyped := rapid.SampledFrom([]string{"", "  ", "Then ", "And "}).Draw(t, "start") + strings.ToUpper(words[0]) + line[len(words[0]):] +
			rapid.SampledFrom([]string{"", "\t", "\u00a0"}).Draw(t, "end")
		if again, err := Parse(retyped); err != nil || len(again) != len(steps) || again[0].Verb != steps[0].Verb {
			t.Fatalf("%q is %s, but %q is %+v, %v", line, read, retyped, again, err)
		}
	})
}

func TestFreeFormKeepsOnlyUnknownSentences(t *testing.T) {
	for _, c := range []struct {
		line        string
		expectation bool
		want        Verb
	}{
		{"Log in as the demo user", false, FreeForm},
		{"The shipping form appears", false, FreeCheck},
		{"Verify the order is processed", false, FreeCheck},
		{"Order confirmed", true, FreeCheck},
		{"Order placed successfully", false, FreeCheck},
		{"Save has vanished", false, FreeCheck},
		{"No errors", false, FreeCheck},
		{"Nothing bad happened", false, FreeCheck},
		{"Confirm the profile was stored", false, FreeCheck},
		{"User lands on the dashboard", false, FreeCheck},
		{"Refund arrived in the bank", false, FreeCheck},
		{"Confirm somehow the refund went through", false, FreeCheck},
		{"The cart and the offer have vanished", false, FreeCheck},
		{"Cart and offer have vanished", false, FreeCheck},
		{`Keep my edits, then verify that the page shows "Refund issued"`, false, ""},
		{"Click Save and make sure the refund went through", false, ""},
		{"Keep my work, after which a receipt appears", false, ""},
		{"Keep my edits and the page should be calm", false, ""},
		{"Save the profile and confirm the refund arrived", false, ""},
		{"Save the profile and see a receipt", false, ""},
		{"Get the profile persisted and the refund arrives", false, ""},
		{"Confirm the refund arrived", false, FreeCheck},
		{"Order 98 shipped", false, FreeCheck},
		{"Order #96 placed", false, FreeCheck},
		{"Login successful", false, FreeCheck},
		{"Upload complete", false, FreeCheck},
		{"Get everything done", false, FreeForm},
		{"Flag the task as done", false, FreeForm},
		{"Confirm no errors", false, FreeCheck},
		{"Get rid of the draft and confirm the removal", false, FreeForm},
		{"Save and verify that the refund banner appears", false, ""},
		{"Checkout and expect the refund banner", false, ""},
		{"Save and see the refund banner", false, ""},
		{"Get through checkout to verify the refund", false, ""},
		{"User sees a refund banner", false, FreeCheck},
		{"Pay and land on the thanks page", false, ""},
		{"Redirected to the dashboard", false, FreeCheck},
		{"Banner pops up", false, FreeCheck},
		{"Test that refunds work", false, FreeCheck},
		{"Get to the Verify step", false, FreeForm},
		{"Supply the name and the address", false, FreeForm},
		{"Sort things out and dismiss whatever comes up", false, FreeForm},
		{"Unearth archived orders", false, FreeForm},
		{"Get started", false, FreeForm},
		{"Get logged in somehow", false, FreeForm},
		{"Finish whatever is left", false, FreeForm},
		{"Click Save", true, FreeCheck},
		{"Click Save", false, Click},
		{`"Saved"`, true, AssertPageText},
		{`Type "********" into Password`, false, ""},
	} {
		steps, err := ParseWith(c.line, Options{FreeForm: true, Expectation: c.expectation})
		if (err != nil) != (c.want == "") || err == nil && steps[0].Verb != c.want {
			t.Errorf("%s: got %+v, %v; want %q", c.line, steps, err, c.want)
		}
	}
}

func TestHugeLinesAreRefusedQuickly(t *testing.T) {
	for _, line := range []string{
		strings.Repeat("a", MaxLineBytes+1),
		"Click " + strings.Repeat("a ", maxWords),
		"Clik" + strings.Repeat(" a, click", 48) + " the",
		"Verify" + strings.Repeat(" a is in a and", 29),
		strings.Repeat("'a ", MaxLineBytes/4),
		strings.Repeat("Click a, ", 48) + `"x" y`,
	} {
		started := time.Now()
		if _, err := Parse(line); err == nil {
			t.Errorf("%.40s… was accepted", line)
		}
		if took := time.Since(started); took > 30*time.Second {
			t.Errorf("%.40s… took %s", line, took)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, e := range english().entries {
		for _, example := range e.examples {
			f.Add(example)
		}
	}
	f.Add(`Enter email 'a' and password “b”, don't click **c** > d (as: e)`)
	f.Fuzz(func(t *testing.T, line string) {
		steps, err := Parse(line)
		if _, ok := errors.AsType[*diag.Diagnostic](err); ok == (len(steps) > 0) {
			t.Fatalf("got %d steps and the error %v", len(steps), err)
		}
		for _, s := range steps {
			if s.Text != line[s.Place.Start:s.Place.End] || Narrate(s, Control{}, Control{}) == "" {
				t.Fatalf("the step %+v is not whole", s)
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		for _, line := range []string{`Type "ana" into the username field`, `Expect the row containing "Blue mug" to contain "12"`, "Click Save"} {
			if _, err := Parse(line); err != nil {
				b.Fatal(err)
			}
		}
	}
}

func TestAClickMaySayWhatItIsFor(t *testing.T) {
	steps, err := Parse(`Confirm by clicking "Delete ticket"`)
	if err != nil || len(steps) != 1 || steps[0].Verb != Click || steps[0].Target != `"Delete ticket"` {
		t.Errorf("got %+v, %v", steps, err)
	}
}
