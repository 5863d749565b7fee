package step

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/plainstep/plainstep/internal/lexicon"
)

// In a template, {name} is a field of the step, <is|is not> follows its negation, and [ text {name}] is left out when the field is empty.
var templateMark = regexp.MustCompile(`\[([^{\]]*)\{(\w+)\}([^\]]*)\]|\{(\w+)\}|<([^|]*)\|([^>]*)>`)

// Narrate returns the sentence that tells what a step did, and that parses back into the same step.
// The step's variables are already expanded. Where a control has no type or no name, the step's own description stands for it.
func Narrate(s Step, c, onto Control) string {
	e, ok := english().byVerb[s.Verb]
	if !ok {
		return s.Text
	}
	return templateMark.ReplaceAllStringFunc(cmp.Or(specialTemplate(s), e.sentence), func(mark string) string {
		parts := templateMark.FindStringSubmatch(mark)
		switch {
		case parts[4] != "":
			return field(parts[4], s, c, onto)
		case parts[2] != "":
			if text := field(parts[2], s, c, onto); text != "" {
				return parts[1] + text + parts[3]
			}
			return ""
		case s.Negated:
			return parts[6]
		}
		return parts[5]
	})
}

// specialTemplate returns the template of a step that says more, or something else, than its verb's usual one.
func specialTemplate(s Step) string {
	switch {
	case s.Extra == "":
	case s.Verb == AssertPageText && s.Target != "":
		return "Assert {value} <is|is not> shown {side} {control}"
	case s.Verb == AssertPageText && strings.HasSuffix(s.Extra, InBox):
		return "Assert {value} <is|is not> shown in " + strings.Replace("a "+s.Extra, "a o", "an o", 1)
	case s.Verb == AssertPageText:
		return "Assert {value} <is|is not> shown in {side}"
	case s.Value == "" && (s.Verb == Select || s.Verb == Choose || s.Verb == Pick):
		return lexicon.Capitalise(string(s.Verb)) + " the {place} option in {control}"
	}
	return ""
}

// String returns the control as narration names it: button "Remove" in row "Blue mug".
func (c Control) String() string {
	text := c.Type + " " + Quote(c.Name)
	if c.Parent != nil && c.Parent.Type != "" {
		if c.Parent.Name == "" {
			return text + " in the " + c.Parent.Type
		}
		text += " in " + c.Parent.String()
	}
	return text
}

func (c Control) or(description string) string {
	if c.Type == "" || c.Name == "" {
		return description
	}
	return c.String()
}

func field(name string, s Step, c, onto Control) string {
	control := c.or(s.Target)
	switch name {
	case "control":
		return control
	case "onto":
		return onto.or(s.Onto)
	case "value":
		return Quote(s.Value)
	case "extra":
		return Quote(s.Extra)
	case "path":
		options := strings.Split(s.Value, PathMark)
		for i, option := range options {
			options[i] = Quote(option)
		}
		return strings.Join(options, PathMark)
	case "side":
		return cmp.Or(s.Extra, "onto")
	case "place":
		return ordinal(s.Extra)
	case "subject":
		return unlessEmpty(s.Extra, Quote(s.Extra))
	case "location":
		return unlessEmpty(s.Value, field("address", s, c, onto))
	case "often":
		return unlessEmpty(s.Extra, " "+s.Extra+" times")
	case "headers":
		var text string
		for _, header := range s.HeaderList() {
			text += " with header " + Quote(header[0]) + " set to " + Quote(header[1])
		}
		return text
	case "pattern":
		return Quote(s.Value)
	case "direction":
		return s.Extra
	case "filename":
		return unlessEmpty(s.Value, Quote(s.Value))
	case "name":
		return bareIf(!strings.ContainsAny(s.Extra, " ."), s.Extra)
	case "pictured":
		return cmp.Or(control, "the page")
	case "ignored":
		return unlessEmpty(s.Ignored, ", ignoring "+strings.Join(s.IgnoredList(), " and "))
	case "painted":
		return unlessEmpty(s.Extra, "the "+s.Extra+" of ") + control
	case "sentence", "count", "colour":
		return s.Value
	case "method":
		return s.Method
	case "number":
		return bareIf(plainNumber.MatchString(s.Value), s.Value)
	case "compare":
		return unlessEmpty(string(s.Compare), strings.Replace(string(s.Compare), "greater", "more", 1)+" ")
	case "comparison":
		return cmp.Or(string(s.Compare), "equal to")
	case "address":
		return bareIf(plainAddress.MatchString(s.Value), s.Value)
	case "destination":
		return cmp.Or(unlessEmpty(s.Target, control), unlessEmpty(s.Value, field("address", s, c, onto)), "the home page")
	case "code":
		return code(s.Value, "`")
	case "body":
		return unlessEmpty(s.Extra, code(s.Extra, "'"))
	case "answer":
		if s.Status == 0 {
			return code(s.Extra, "'")
		}
		return "status " + strconv.Itoa(s.Status) + unlessEmpty(s.Extra, " and body "+code(s.Extra, "'"))
	case "regexp":
		if plainRegexp.MatchString(s.Value) {
			return "/" + s.Value + "/"
		}
		return "the pattern " + Quote(s.Value)
	case "duration":
		return durationWords(s)
	case "tab":
		return tabWords(s)
	case "scroll":
		if s.Value == "up" || s.Value == "down" {
			return s.Value + unlessEmpty(control, " in "+control)
		}
		return "to the " + s.Value + unlessEmpty(control, " of "+control)
	case "says":
		return tooltipWords(s, c)
	}
	panic("step: no template field is named " + name)
}

var (
	plainAddress = regexp.MustCompile(`^(https?:/)?/([\w/?=&%#*~+:.@-]*[\w/=*-])?$`)
	plainRegexp  = regexp.MustCompile(`^([^/\\\n$]|\\[^\n$]|\$$)+$`)
)

func unlessEmpty(condition, text string) string {
	if condition == "" {
		return ""
	}
	return text
}

func bareIf(plain bool, text string) string {
	if plain {
		return text
	}
	return Quote(text)
}

// code puts a script or JSON between marks that spare it escapes, where it can.
func code(text, mark string) string {
	if text == "" || strings.ContainsAny(text, mark+"\n\\") || strings.Contains(text, "${") || mark == "'" && !strings.Contains(text, `"`) {
		return Quote(text)
	}
	return mark + text + mark
}

func durationWords(s Step) string {
	switch seconds := s.Duration.Seconds(); seconds {
	case 0:
		return "for the page to load"
	case 1:
		return "1 second"
	default:
		return strconv.FormatFloat(seconds, 'f', -1, 64) + " seconds"
	}
}

func tabWords(s Step) string {
	if s.Extra == "" {
		return "tab titled " + Quote(s.Value)
	}
	return ordinal(s.Extra) + " tab"
}

// ordinal words a position from 1, and leaves a word such as "last".
func ordinal(position string) string {
	switch n, err := strconv.Atoi(position); {
	case err != nil || n < 1:
		return position
	case n <= len(ordinalWords):
		return ordinalWords[n-1]
	default:
		return humanize.Ordinal(n)
	}
}

// tooltipWords avoids "says" after a description, where it would speak of the element's own text.
func tooltipWords(s Step, c Control) string {
	named := c.or("") != ""
	switch {
	case named && s.Negated:
		return "does not say"
	case named:
		return "says"
	case s.Negated:
		return "does not have the tooltip"
	}
	return "has the tooltip"
}
