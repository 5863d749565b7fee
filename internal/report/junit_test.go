package report

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/plainstep/plainstep/internal/result"
)

func TestJenkinsShowsAFolderAsAPackageAndAFileAsAClass(t *testing.T) {
	for file, want := range map[string]string{
		"shop.md": "(root) shop", "e2e/cart/pay.md": "e2e.cart pay", "e2e/pay.feature": "e2e pay_feature",
		"../v1.2/pay.eu.md": "v1_2 pay_eu", "/srv/tests/pay.md": "srv.tests pay",
	} {
		junit, err := JUnit(&result.Run{Skipped: []result.Skipped{{Test: "Pay", File: file}}})
		var read struct {
			Case struct {
				Class string `xml:"classname,attr"`
			} `xml:"testsuite>testcase"`
		}
		if err != nil || xml.Unmarshal(junit, &read) != nil {
			t.Fatalf("%v in\n%s", err, junit)
		}
		// Jenkins cuts the name at its last dot.
		shown := "(root) " + read.Case.Class
		if dot := strings.LastIndex(read.Case.Class, "."); dot >= 0 {
			shown = read.Case.Class[:dot] + " " + read.Case.Class[dot+1:]
		}
		if shown != want {
			t.Errorf("%s: got %s, want %s", file, shown, want)
		}
	}
}
