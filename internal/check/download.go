package check

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/result"
)

func isDownloaded(c Case) Verdict {
	file := latest(c.Downloads, func(d Download) bool {
		wild, _ := path.Match(c.Value, d.Name)
		return c.Value == "" || d.Name == c.Value || wild && strings.Contains(c.Value, "*")
	})
	switch {
	case file == nil && len(c.Downloads) == 0:
		return Verdict{Truth: Fails, Reason: failure.NotYet(result.NotFound, "nothing was downloaded")}
	case file == nil:
		return c.compared(Fails, "the page downloaded", c.Downloads[len(c.Downloads)-1].Name)
	}
	return whenWhole(file, func() Verdict { return c.compared(Holds, "the page downloaded", file.Name) })
}

func downloadContains(c Case) Verdict {
	file := cmp.Or(latest(c.Downloads, func(d Download) bool { return d.Named }), latest(c.Downloads, func(Download) bool { return true }))
	if file == nil {
		return Verdict{Reason: failure.NotYet(result.NotFound, "nothing was downloaded")}
	}
	return whenWhole(file, func() Verdict {
		data, err := file.Read()
		if err != nil {
			return mistaken(err)
		}
		data, _, _ = transform.Bytes(textunicode.BOMOverride(textunicode.UTF8.NewDecoder()), data)
		// In a table, a comma parts two numbers rather than the digits of one.
		cells := bytes.ReplaceAll(data, []byte(","), []byte(" , "))
		truth := truthOf(dom.NewText(string(data)).Contains(c.Value) ||
			strings.HasSuffix(file.Name, ".csv") && dom.NewText(string(cells)).Contains(strings.ReplaceAll(c.Value, ",", " , ")))
		if truth == Fails && (len(data) == 0 || bytes.IndexByte(data, 0) >= 0 || bytes.HasPrefix(data, []byte("%PDF"))) {
			return Verdict{Reason: failure.Final(result.Unsure, "%s is empty or is not plain text, so what it holds cannot be read", file.Name)}
		}
		v := c.compared(truth, file.Name+" holds", dom.Normalize(string(data[:min(len(data), 1<<16)])))
		v.Reason.Retryable = false
		return v
	})
}

func latest(downloads []Download, fits func(Download) bool) *Download {
	for _, d := range slices.Backward(downloads) {
		if fits(d) {
			return &d
		}
	}
	return nil
}

func whenWhole(file *Download, judge func() Verdict) Verdict {
	if file.Failure != "" {
		return Verdict{Reason: failure.Final(result.Mismatch, "the download of %s failed: %s", file.Name, file.Failure)}
	} else if !file.Done {
		return Verdict{Reason: failure.NotYet(result.Unanswered, "%s is still downloading", file.Name)}
	}
	v := judge()
	v.Download = file
	return v
}
