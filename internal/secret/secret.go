// Package secret decides what is a secret, and keeps secrets out of text: those that it has been told of, in the
// encodings that pages, addresses and logs give them, and those that their shape or their name gives away.
package secret

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

// Mask is what a secret reads as.
const Mask = "********"

// Set holds the secrets of one test. Its zero value knows none, and masks only what can be recognised.
type Set struct {
	known []*known
	has   map[string]bool
}

// Add makes a value secret.
func (s *Set) Add(values ...string) {
	for _, value := range values {
		if value = strings.TrimSpace(value); value != "" && value != Mask && !s.has[value] {
			if s.has == nil {
				s.has = map[string]bool{}
			}
			// A part of a large text must not keep all of it in memory.
			value = strings.Clone(value)
			s.known, s.has[value] = append(s.known, newKnown(value)), true
		}
	}
}

// Values returns the secrets.
func (s *Set) Values() []string {
	values := make([]string, len(s.known))
	for i, k := range s.known {
		values[i] = k.value
	}
	return values
}

// In reports whether the text holds a secret.
func (s *Set) In(text string) bool { return len(s.find(text)) > 0 }

// Mask replaces each secret in the text.
func (s *Set) Mask(text string) string { return replace(text, s.find(text)) }

// MaskKnown replaces only the values that the set was given.
func (s *Set) MaskKnown(text string) string { return replace(text, s.findKnown(text)) }

func (s *Set) find(text string) []span { return append(s.findKnown(text), recognised(text)...) }

func (s *Set) findKnown(text string) (found []span) {
	if len(s.known) == 0 || text == "" {
		return nil
	}
	lower := strings.ToLower(text)
	kept, shortened := strings.CutSuffix(strings.TrimSuffix(text, `"`), "…")
	for _, k := range s.known {
		found = append(found, k.in(text, lower)...)
		if !shortened {
			continue
		}
		if at, ok := k.cutAt(kept); ok {
			found = append(found, at)
		}
	}
	return found
}

// replace gives secrets that overlap one mask, so that nothing of either is left.
func replace(text string, found []span) string {
	if len(found) == 0 {
		return text
	}
	slices.SortFunc(found, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var masked strings.Builder
	done := 0
	for _, at := range found {
		if at.start >= done {
			masked.WriteString(text[done:at.start] + Mask)
		}
		done = max(done, at.end)
	}
	return masked.String() + text[done:]
}

// MaskAll masks every string that the pointer leads to. It leaves named string types, which hold constants, and the
// fields tagged mask:"-". A field that is added to a record later is thus safe unless someone says otherwise.
func (s *Set) MaskAll(pointer any) { s.maskValue(reflect.ValueOf(pointer)) }

func (s *Set) maskValue(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() && v.CanSet() {
			// What is shared with another goroutine holds no secret, and must not be written to.
			if masked := s.Mask(v.String()); masked != v.String() {
				v.SetString(masked)
			}
		}
	case reflect.Pointer:
		if !v.IsNil() {
			s.maskValue(v.Elem())
		}
	case reflect.Slice:
		for i := range v.Len() {
			s.maskValue(v.Index(i))
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && field.Tag.Get("mask") != "-" {
				s.maskValue(value)
			}
		}
	default:
	}
}
