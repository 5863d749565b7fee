package match

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/lexicon"
)

// utilityClass matches classes that set a style or tell of the surroundings, and so say nothing of what the element is.
var utilityClass = regexp.MustCompile(`[:\[/!]|^(?:\w{1,2}-)?(?:(?:has|with|no|justify|align|items|overflow|float|pull|d|cursor|flex|transition|font|[mp][trblxyse]?|gap|space|shadow|z)-|select-none$|list-(?:none|unstyled|inline)$|(?:top|bottom|left|right)-\d)`)

func meaningfulClasses(n *dom.Node) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(n.Attr("class")), isUtility), " ")
}

func isUtility(class string) bool {
	// One component library gives all its classes the prefix that others use for padding.
	if rest, ok := strings.CutPrefix(class, "p-"); ok && len(rest) > 3 && lexicon.HasLetters(rest[:1]) {
		return false
	}
	return strings.ContainsAny(class, "-:[/!") && utilityClass.MatchString(class)
}

func hasClass(n *dom.Node, classes ...string) bool {
	for class := range strings.FieldsSeq(n.Attr("class")) {
		if slices.Contains(classes, class) {
			return true
		}
	}
	return false
}
