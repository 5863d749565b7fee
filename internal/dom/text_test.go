package dom

import "testing"

func TestContainsIsExactAsToLettersAndDigits(t *testing.T) {
	for _, c := range []struct {
		text, want string
		found      bool
	}{
		{"11 items", "1 item", false}, {"1 items", "1 item", false}, {"11 items, then 1 item.", "1 item", true},
		{"5.50", "5", false}, {"5.50", "50", false}, {"1,500", "500", false}, {"1,500", "1", false}, {"It is 5.", "5", true},
		{"Balance: -5", "5", false}, {"Balance: −5", "-5", true}, {"3-5 days", "5 days", true}, {"$5", "5", true},
		{"Unsaved", "saved", false}, {"Saved", "saved", false}, {"I’m  “sure”", `I'm "sure"`, true},
		{"1\u00a0250\n kr", "1 250 kr", true}, {"co\u00adoperate", "cooperate", true}, {"cafe\u0301", "café", true},
		{"保存しました", "保存", true}, {"合計11件", "1件", false}, {"anything", "", false},
	} {
		if got := NewText(c.text).Contains(c.want); got != c.found {
			t.Errorf("%q contains %q = %v, want %v", c.text, c.want, got, c.found)
		}
	}
}

func TestDamagedFactsAreAnError(t *testing.T) {
	const head = "P\t1\tu\tt\tu\t1\t1\n"
	for _, facts := range []string{"", "P\t2\tu\tt\tu\t1\t1", head + "E\t1\t5\thtml\t0\t0\t0\t0\t0", head + "T\t0\t0\tx", head + "E\t1"} {
		if _, err := Assemble([]Frame{{Facts: facts}}, func(*Snapshot) {}); err == nil {
			t.Errorf("no error for %q", facts)
		}
	}
}
