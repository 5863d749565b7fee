package testfile

import (
	"cmp"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/plainstep/plainstep/internal/diag"
	"github.com/plainstep/plainstep/internal/step"
)

// addStoredStep reads one step of a tests.md, with what is expected of it.
func (l *loader) addStoredStep(b *body, src Source, node *yaml.Node) {
	if node.Kind == yaml.ScalarNode {
		l.addSentence(b, src.place(node.Line), node.Value)
		return
	}
	keys := l.entries(src, node, "action", "element", "stepNumber", "target", "value", "expected")
	text := func(key string) string {
		if len(keys[key].Content) > 0 {
			l.at(src.place(keys[key].Line), key+" is one line of text", `Put it in quotes if it holds ": ", or starts with a bracket.`)
		}
		return keys[key].Value
	}
	action, place := text("action"), src.place(keys["action"].Line)
	if sentence, ok := storedSentence(action, text("element"), text("target"), text("value")); !ok {
		l.at(place, fmt.Sprintf("%q is not an action that takes such an element or value", action), "Write the whole step as the action.")
	} else if sentence != "" || keys["expected"].Kind == 0 {
		l.addSentence(b, place, sentence)
	}
	for _, expected := range itemsOf(keys["expected"]) {
		l.addExpectation(b, src.place(expected.Line), expected)
	}
}

func (l *loader) addSentence(b *body, place diag.Place, sentence string) {
	b.steps, b.sentences = append(b.steps, l.parseLine(place, sentence, false)...), append(b.sentences, sentence)
}

// storedSentence reads a step that is either a whole sentence, or a verb with its element and value.
func storedSentence(action, element, target, value string) (sentence string, ok bool) {
	address := cmp.Or(value, target, element)
	if element == "" && target != "" {
		if element = "testid=" + target; strings.ContainsAny(target, "#.[>") {
			element = "css=" + target
		}
	}
	quoted := quotedValue(value)
	switch strings.ToLower(action) {
	case "navigate", "goto":
		return "Go to " + cmp.Or(address, "the home page"), true
	case "click":
		return "Click " + element, true
	case "hover":
		return "Hover over " + element, true
	case "clear":
		return "Clear " + element, true
	case "uncheck":
		return "Uncheck " + element, true
	case "check":
		return "Check " + element, !strings.EqualFold(value, "false")
	case "fill", "type":
		return "Type " + quoted + " into " + element, true
	case "select":
		return "Select " + quoted + " from " + element, true
	case "choose":
		return "Choose " + quoted + " in " + element, true
	case "upload":
		return "Attach " + quoted + " to " + element, true
	case "scroll":
		if element == "" && (value == "up" || value == "down") {
			return "Scroll " + value, true
		}
		return "Scroll to " + cmp.Or(element, "the "+cmp.Or(value, "bottom")), true
	case "press":
		return strings.TrimSuffix("Press "+value+" in "+element, " in "), true
	case "wait":
		return strings.TrimSuffix("Wait for "+element, " for "), true
	case "assert", "verify":
		if value != "" {
			return "Assert " + cmp.Or(element, "the page") + " shows " + quoted, true
		} else if element != "" {
			return "Assert " + element + " is visible", true
		}
		return "", true
	}
	return action, address == ""
}

// addExpectation keeps prose that is not a check as a step that only a model can turn into one. Without a model it fails,
// and says why, after the steps before it have run.
func (l *loader) addExpectation(b *body, place diag.Place, node *yaml.Node) {
	if node.Kind != yaml.ScalarNode {
		l.at(place, "an expectation is one line of text", `Put it in quotes if it holds ": ".`)
		return
	}
	given := l.opts.FreeForm
	l.opts.FreeForm = true
	steps := l.parseLine(place, node.Value, true)
	l.opts.FreeForm = given

	// Outside its column, a bare text or an action must say that it is expected.
	sentence := node.Value
	if plain, err := step.Parse(sentence); len(steps) > 0 && (err != nil || plain[0].Verb != steps[0].Verb) {
		if sentence = "Verify that " + sentence; steps[0].Verb == step.AssertPageText {
			sentence = "Expect the page to show " + node.Value
		}
	}
	b.steps, b.sentences = append(b.steps, steps...), append(b.sentences, sentence)
}
