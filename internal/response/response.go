// Package response reads the answer to a Send step.
package response

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/plainstep/plainstep/internal/failure"
	"github.com/plainstep/plainstep/internal/result"
)

// MaxBytes is the most of a body that is kept.
const MaxBytes = 16 << 20

// Response is the answer to a Send.
type Response struct {
	// Request is its method and address, for messages.
	Request string
	Status  int
	Body    string
}

// Missing is the failure of a step that reads a response before there is one.
func Missing() *failure.Failure {
	return failure.BadStep("no Send step has been answered yet, so there is no response to read").
		Suggesting("for a request that the page makes, write: Expect a POST to /path to have been sent")
}

var index = regexp.MustCompile(`\[(\d+)\]`)

// Field returns the value at a path such as people.0.name or people[0].name, in which "#" is the length of a list.
func (r *Response) Field(path string, voice failure.Voice) (Value, *failure.Failure) {
	switch {
	case r == nil:
		return Value{}, Missing()
	case len(r.Body) > MaxBytes:
		return Value{}, failure.BadStep("the answer to %s is larger than the 16 MB that a step reads", r.Request)
	case !gjson.Valid(strings.TrimPrefix(r.Body, "\ufeff")):
		f := failure.Final(result.Unsure, "the answer to %s is not JSON", r.Request)
		f.Notes = []string{"it begins " + voice.Quote(strings.Join(strings.Fields(r.Body[:min(len(r.Body), 4<<10)]), " "))}
		return Value{}, f
	}
	value := Value{Result: gjson.Parse(strings.TrimPrefix(r.Body, "\ufeff"))}
	parts := strings.FieldsFunc(index.ReplaceAllString(strings.TrimPrefix(path, "$."), ".$1"), func(c rune) bool { return c == '.' })
	for i, part := range parts {
		// A key may have dots in it.
		if whole := value.Get(gjson.Escape(strings.Join(parts[i:], "."))); value.IsObject() && whole.Exists() {
			return Value{Result: whole}, nil
		}
		key := gjson.Escape(part)
		if value.IsArray() && (part == "#" || part == "length") {
			key = "#"
		}
		next := value.Get(key)
		if !next.Exists() || !value.IsObject() && !value.IsArray() {
			f := failure.Final(result.NotFound, "the answer to %s has no %s", r.Request, voice.Quote(strings.Join(parts[:i+1], ".")))
			f.Notes = []string{cmp.Or(strings.Join(parts[:i], "."), "it") + " " + value.contents(voice)}
			return Value{LacksOnlyLast: i == len(parts)-1}, f
		}
		value.Result = next
	}
	return value, nil
}

// Value is a part of a JSON document.
type Value struct {
	gjson.Result
	// LacksOnlyLast says of a path that is not there that all but its last part is.
	LacksOnlyLast bool
}

// Text is a string without its quotes, and anything else as it is written.
func (v Value) Text() string {
	if v.Type == gjson.String {
		return v.Str
	}
	return v.Raw
}

func (v Value) contents(voice failure.Voice) string {
	switch {
	case v.IsArray():
		return "is a list of " + v.Get("#").Raw
	case v.IsObject():
		return "has the keys " + voice.Clip(v.Get("@keys").Raw, failure.MaxText)
	}
	return "is " + voice.Clip(v.Raw, failure.MaxText)
}

// Holds reports whether the value passes the test or, if it is a list or an object, whether any value in it does.
func (v Value) Holds(test func(part Value, isItem bool) bool) bool { return v.holds(test, false) }

func (v Value) holds(test func(Value, bool) bool, isItem bool) (holds bool) {
	if !v.IsArray() && !v.IsObject() {
		return test(v, isItem)
	}
	v.ForEach(func(_, part gjson.Result) bool {
		holds = Value{Result: part}.holds(test, true)
		return !holds
	})
	return holds
}

// Strings returns the texts in a JSON body without their escapes.
func (r *Response) Strings() string {
	var all strings.Builder
	r.EachString(func(_, text string) { all.WriteString(text + "\n") })
	return all.String()
}

// EachString visits the texts in a JSON body, each with the last key that leads to it.
func (r *Response) EachString(visit func(key, text string)) {
	var walk func(key string, v gjson.Result)
	walk = func(key string, v gjson.Result) {
		if v.Type == gjson.String {
			visit(key, v.Str)
		} else if v.IsArray() || v.IsObject() {
			v.ForEach(func(inner, part gjson.Result) bool {
				walk(cmp.Or(inner.Str, key), part)
				return true
			})
		}
	}
	if gjson.Valid(r.Body) {
		walk("", gjson.Parse(r.Body))
	}
}

// Compact returns JSON without its spaces.
func Compact(text string) string { return gjson.Get(text, "@ugly").Raw }
