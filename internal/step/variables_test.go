package step

import (
	"slices"
	"strings"
	"testing"
)

func TestExpand(t *testing.T) {
	values := map[string]string{"a": "${b}", "b": "2", "First name": "Ana"}
	lookup := func(name string) (string, bool) { value, ok := values[name]; return value, ok }
	for text, want := range map[string]string{
		"${a}${b}":      "${b}2",
		`\${a}`:         "${a}",
		`C:\\${b}`:      `C:\2`,
		"${First name}": "Ana",
		"$5 ${ ${}":     "$5 ${ ${}",
	} {
		if got, err := Expand(text, lookup); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", text, got, err, want)
		}
	}
	if _, err := Expand("${c}", lookup); err == nil || !strings.Contains(err.Error(), "${c}") {
		t.Errorf("an unknown name gave %v", err)
	}
	if got := Variables(`${a} \${b} ${c} ${a}`); !slices.Equal(got, []string{"a", "c"}) {
		t.Errorf("the variables are %q", got)
	}
}

func TestSecretNames(t *testing.T) {
	for _, name := range strings.Fields("SHOP_PASSWORD apiKey APIKey PGPASSWORD otp card_number github-token clientsecret pin2") {
		if !IsSecretName(name) {
			t.Errorf("%s is not taken for a secret", name)
		}
	}
	for _, name := range strings.Fields("keyword monkey passenger shipping discard secretary unique") {
		if IsSecretName(name) {
			t.Errorf("%s is taken for a secret", name)
		}
	}
}

func TestAMockAnswersWithAFileUnlessItIsJSON(t *testing.T) {
	for extra, want := range map[string]string{"items.json": "items.json", `{"n": ${n}}`: "", "[]": "", "null": "", "": ""} {
		if got := (Step{Verb: Mock, Extra: extra}).File(); got != want {
			t.Errorf("%s: got %q, want %q", extra, got, want)
		}
	}
}
