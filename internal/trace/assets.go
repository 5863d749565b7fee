package trace

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

const (
	// mostAssetBytes bounds all the styles, images and fonts of a trace, and mostFileBytes each of them.
	mostAssetBytes = 12 << 20
	mostFileBytes  = 3 << 20
	// missing stands for what was not kept. It loads nothing.
	missing = "data:,"
)

// assets holds the files that the pages need, each once. Markup names one by a token, which the viewer replaces.
type assets struct {
	load func(address string, mostBytes int) []byte
	// inlined holds data addresses and the texts of style sheets, and tokens what stands for each, by its address.
	inlined []string
	tokens  map[string]string
	room    int
}

// cssAddress matches a url() and the string of an @import. Their addresses are in one of its groups.
var cssAddress = regexp.MustCompile(`(?i)(@import\s*)?url\(\s*(?:"([^"]*)"|'([^']*)'|([^)\s]*))\s*\)|(@import)\s*(?:"([^"]*)"|'([^']*)')`)

// styleFixes lets styles apply although no script defines the page's elements, and keeps them inside their own element.
var styleFixes = strings.NewReplacer(":defined", ":is(*)", "</", `<\/`)

func (a *assets) content(base *url.URL, written string) []byte {
	address, err := base.Parse(strings.TrimSpace(written))
	if err != nil || a.room <= 0 {
		return nil
	}
	address.Fragment = ""
	content := a.load(address.String(), mostFileBytes)
	if len(content) > mostFileBytes {
		return nil
	}
	return content
}

// token returns what stands for a file in markup. inline gives the file's form among the assets.
func (a *assets) token(base *url.URL, written string, inline func(address *url.URL, content []byte) string) string {
	address, err := base.Parse(strings.TrimSpace(written))
	if strings.HasPrefix(written, "data:") {
		return written
	} else if err != nil {
		return missing
	}
	key := address.String()
	if a.tokens[key] == "" {
		a.tokens[key] = missing // A sheet may import itself.
		if content := a.content(base, written); len(content) > 0 {
			inlined := inline(address, content)
			a.tokens[key], a.inlined, a.room = fmt.Sprintf("plainstep-asset-%d-", len(a.inlined)), append(a.inlined, inlined), a.room-len(content)
		}
	}
	return a.tokens[key]
}

// file returns the token of an image or a font.
func (a *assets) file(base *url.URL, written string) string {
	return a.token(base, written, func(_ *url.URL, content []byte) string {
		kind := http.DetectContentType(content)
		if strings.HasPrefix(kind, "text/") {
			kind = "image/svg+xml"
		}
		return "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(content)
	})
}

// sheet returns the token of a style sheet. It is kept as text, since it holds tokens of its own.
func (a *assets) sheet(base *url.URL, written string) string {
	return a.token(base, written, func(address *url.URL, content []byte) string { return a.withFiles(address, string(content), false) })
}

// withFiles returns styles with a token for each file that they name.
func (a *assets) withFiles(base *url.URL, css string, hidesPictures bool) string {
	return cssAddress.ReplaceAllStringFunc(styleFixes.Replace(css), func(found string) string {
		parts := cssAddress.FindStringSubmatch(found)
		switch written := parts[2] + parts[3] + parts[4] + parts[6] + parts[7]; {
		case parts[1]+parts[5] != "":
			return `@import url("` + a.sheet(base, written) + `")`
		case hidesPictures:
			return "none"
		case strings.HasPrefix(written, "#"), strings.HasPrefix(written, "data:"):
			return found
		default:
			return `url(` + a.file(base, written) + `)`
		}
	})
}
