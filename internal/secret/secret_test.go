package secret_test

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/plainstep/plainstep/internal/secret"
)

func TestEveryEncodingIsMasked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := "Zq" + rapid.StringOfN(rapid.RuneFrom([]rune(`ab1 &<>"'\/+%=.*(é密😀`)), 4, 12, -1).Draw(t, "value") + "Wx"
		var set secret.Set
		set.Add(value)
		inJSON, _ := json.Marshal(value)
		for _, text := range []string{value, url.QueryEscape(value), url.PathEscape(value), url.QueryEscape(url.QueryEscape(value)), html.EscapeString(value), string(inJSON), strconv.Quote(value)} {
			if masked := set.Mask("a " + text + " b"); strings.Contains(masked, "Zq") || !strings.HasPrefix(masked, "a ") {
				t.Fatalf("%q is left as %q", text, masked)
			}
		}
		for _, user := range []string{"", "a:", "ab:", "abc:"} {
			if text := base64.StdEncoding.EncodeToString([]byte(user + value)); !set.In(text) {
				t.Fatalf("%q is not recognised", text)
			}
		}
	})
}

func TestShortAndRegroupedSecrets(t *testing.T) {
	var set secret.Set
	set.Add("x", "4242424242424242", "pass", "password1")
	if got := set.Mask("Export x with 4242 4242 4242 4242 and password1"); got != "Export ******** with ******** and ********" {
		t.Error(got)
	}
}

func TestMaskAllReachesEveryStringButConstants(t *testing.T) {
	type kind string
	type inner struct{ Notes []string }
	record := struct {
		Kind  kind
		File  string `mask:"-"`
		Inner *inner
	}{"hunter", "hunter", &inner{[]string{"a hunter"}}}
	var set secret.Set
	set.Add("hunter")
	if set.MaskAll(&record); record.Kind != "hunter" || record.File != "hunter" || record.Inner.Notes[0] != "a ********" {
		t.Errorf("%+v %+v", record, record.Inner)
	}
}

func TestALongTokenIsMaskedWhenCutShort(t *testing.T) {
	var set secret.Set
	token := strings.Repeat("tok3n.", 20)
	set.Add(token)
	if got := set.Mask(`link "` + token[:80] + `" and ` + token + ", done"); got != `link "********" and ********, done` {
		t.Error(got)
	}
}
