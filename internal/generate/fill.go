package generate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/plainstep/plainstep/internal/appmap"
	"github.com/plainstep/plainstep/internal/dom"
	"github.com/plainstep/plainstep/internal/match"
)

const (
	// mostRefusals is how often a form may complain before it is given up.
	mostRefusals = 7
	// mostOptional is how many fields a test fills in beyond those that it must.
	mostOptional = 3
)

// needsRecord says that a form must refer to a kind of record of which the app has none.
type needsRecord struct{ field string }

func (n needsRecord) Error() string { return fmt.Sprintf("it has nothing to choose in %q", n.field) }

// filling is a form's way from empty to accepted. Only what was last put into each field becomes a step.
type filling struct {
	*draft
	mark    string
	advised map[string]string
	order   []string
	entries map[string]*entry
	// vagueRounds counts the complaints that named no field, and that no choice could answer.
	vagueRounds int
}

// entry is what has been tried in one field.
type entry struct {
	// wording is from before any complaint stood beside the field.
	wording, sentence, value string
	tried                    []string
	// unfit says that it has refused every name, and is left empty.
	unfit bool
}

// sendForm fills a form in and sends it, with better values for as long as it complains.
func (d *draft) sendForm(ctx context.Context, form appmap.LiveForm, to intent, noun string) error {
	if form.Kind == appmap.Sensitive || form.Kind == appmap.SignIn {
		return map[bool]error{true: errPayment, false: errPrivate}[form.Pays()]
	}
	if to == creating && len(d.typed) == 0 && form.Primary() == nil {
		form = d.unfold(ctx, form)
	}
	f := &filling{draft: d, mark: d.newMark(to, noun), entries: map[string]*entry{}, advised: d.suggestValues(ctx, form, noun)}
	if d.frame == nil {
		d.frame = appmap.FrameAround(d.Page)
	}
	pristine, kept, typed, key := d.Page, len(d.steps), d.typed, form.Summary().Key
	var said complaints
	for round := range mostRefusals {
		changed, err := f.fill(ctx, form, said, round, to)
		if err != nil {
			return err
		} else if round > 0 && !changed {
			break
		}
		d.typed = slices.Concat(typed, f.texts())
		if form.Primary() != nil && len(typed) > 0 && !markShape.MatchString(typed[0]) {
			d.typed = slices.Concat(f.texts(), typed) // A name is a better mark than the address that an earlier page took.
		}
		if len(d.typed) == 0 && to == creating && !leadsOn(&form) {
			return errors.New("its form takes no text by which a test could know its own record")
		}
		again := cmp.Or(sameForm(d.Page, form), buttonOf(d.Page, form))
		if again == nil {
			return errors.New("the form went away while it was being filled in")
		}
		sending := len(d.steps)
		d.sent = false
		if again.Submit == nil || !again.Submit.Disabled {
			if err := d.submit(ctx, *again); err != nil {
				return err
			} else if err := d.unblocked(ctx); err != nil {
				return err
			}
		}
		if again = sameForm(d.Page, form); again == nil || d.Asks() || !f.refused(*again, pristine, &said) {
			d.used = append(d.used, key)
			f.rewrite(kept, sending)
			return nil
		}
		form = *again
	}
	return fmt.Errorf("the form refused what was typed: %s", d.Generalize(said.summary()))
}

// unfold opens a form's closed sections until it has a field for a text.
func (d *draft) unfold(ctx context.Context, form appmap.LiveForm) appmap.LiveForm {
	for _, was := range appmap.Controls(form.Node) {
		section := d.Page.Successor(was)
		if section == nil || section.Expanded != dom.False || section.HasAttr("aria-haspopup") || section.Family != dom.NoFamily || d.click(ctx, section) != nil {
			continue
		}
		if again := sameForm(d.Page, form); again != nil {
			form = *again
		}
		if form.Primary() != nil {
			break
		}
	}
	return form
}

// submit presses a form's button, or Enter if it has none. A form that only takes a file has often sent it by now.
func (d *draft) submit(ctx context.Context, form appmap.LiveForm) error {
	if at := slices.IndexFunc(form.Node.Descendants(), func(n *dom.Node) bool { return n.Submits() && n.Shown() && n.Name() == d.button }); d.button != "" && at >= 0 {
		return d.click(ctx, form.Node.Descendants()[at])
	} else if form.Submit != nil {
		return d.click(ctx, form.Submit)
	}
	d.pressed = ""
	if at := slices.IndexFunc(form.Fields, func(n *dom.Node) bool { return n.Editable && n.Value != "" }); at >= 0 && form.Fields[at].Tag == "input" {
		return d.use(ctx, "Press Enter in", form.Fields[at], match.ReadField)
	} else if at >= 0 && d.write < len(d.steps)-1 {
		return d.use(ctx, "Press Control+Enter in", form.Fields[at], match.ReadField)
	}
	return nil
}

// refused reports whether a form that is still there has been turned down, and then sets what it says.
func (f *filling) refused(form appmap.LiveForm, pristine *dom.Snapshot, said *complaints) bool {
	holds := slices.ContainsFunc(form.Fields, func(n *dom.Node) bool {
		return strings.Contains(n.Value, f.Unique()) && !strings.Contains(pristine.Text().String(), n.Value)
	})
	mark := appmap.Own{Mark: f.expand(f.mark)}
	if !holds && mark.Shows(f.Page) || f.Page.Modal() != nil && !f.Page.Modal().Contains(form.Node) {
		return false
	}
	*said = complaintsOf(form, pristine)
	return len(said.lines) > 0 || holds && !f.sent && len(mark.Labels(f.Page)) == 0 && form.Submit != nil
}

// fill gives each field what it needs, and reports whether it tried anything new.
func (f *filling) fill(ctx context.Context, form appmap.LiveForm, said complaints, round int, to intent) (changed bool, err error) {
	ids, optional := fieldIDs(form), 0
	for i, n := range form.Fields {
		if f.entries[ids[i]] == nil {
			wording, _ := f.wording(n, purposeOf(n))
			f.entries[ids[i]], f.order = &entry{wording: wording}, append(f.order, ids[i])
		}
	}
	primary, err := f.nameField(ctx, form, ids, said)
	if err != nil {
		return false, err
	}
	// A complaint that names no field is first about the choices that were left out, then about the texts, and then about the name.
	vague := round > 0 && len(said.byField) == 0
	lacksChoice := vague && slices.ContainsFunc(form.Fields, func(n *dom.Node) bool {
		return purposeOf(n) == match.Choose && isEmpty(n) && !namesakes(form, n) && len(f.entries[ids[slices.Index(form.Fields, n)]].tried) == 0 && len(n.Options) > 1
	})
	if vague && !lacksChoice {
		f.vagueRounds++
	}
	for i, was := range form.Fields {
		e, field, complaint := f.entries[ids[i]], f.Page.Successor(was), said.byField[was]
		if field == nil || field.Secret || e.unfit {
			continue
		}
		names := was == primary && (to == creating || field.Value == "")
		if vague && names && (f.vagueRounds > 1 || said.mentions(f.Unique())) || vague && e.value != "" && said.isAbout(field) {
			complaint = said.summary()
		}
		needed := field.Required || !namesakes(form, field) && (vague && (!lacksChoice || purposeOf(field) == match.Choose) || slices.ContainsFunc(field.Labels, func(label *dom.Node) bool {
			return strings.Contains(label.PlainText(), "*") || label.HasClassWord("required")
		}))
		switch {
		case complaint != "":
		case e.sentence != "" && isEmpty(field) && field.Tag == "input":
			// A form that comes back from the server has lost its files.
			err = f.do(ctx, e.sentence)
			continue
		case e.sentence != "", !names && !isEmpty(field):
			continue
		case names, needed && (field.Checked == dom.NotApplicable || field.Required), appmap.TakesFile(field) && (primary == nil || f.attaches || to == creating && form.Uploads()):
		case to == changing && round == 0 && i == 0 && field.Checked == dom.NotApplicable:
		case optional < mostOptional && round == 0 && !namesakes(form, field) && (isWorthFilling(field) || f.advised[field.Name()] != ""):
			optional++
		default:
			continue
		}
		put, err := f.put(ctx, field, e, names, complaint)
		if _, lacks := errors.AsType[needsRecord](err); ctx.Err() != nil || err != nil && (names || lacks && (field.Required || complaint != "")) {
			return false, cmp.Or(ctx.Err(), err)
		}
		changed = changed || put
	}
	return changed, err
}

// nameField returns the field for the record's mark, or nil. An optional one that refuses every name wants something
// else, such as another record's number, and gives way to the next.
func (f *filling) nameField(ctx context.Context, form appmap.LiveForm, ids []string, said complaints) (*dom.Node, error) {
	entryOf := func(n *dom.Node) *entry { return f.entries[ids[slices.Index(form.Fields, n)]] }
	without := func(unwanted *dom.Node) *dom.Node {
		rest := form
		rest.Fields = slices.DeleteFunc(slices.Clone(form.Fields), func(n *dom.Node) bool { return n == unwanted || entryOf(n).unfit })
		return rest.Primary()
	}
	primary := without(nil)
	if primary == nil || primary.Required || said.byField[primary] == "" || !slices.Contains(entryOf(primary).tried, joined(f.mark)) || without(primary) == nil {
		return primary, nil
	}
	next := without(primary)
	*entryOf(primary), *entryOf(next) = entry{unfit: true}, entry{wording: entryOf(next).wording}
	return next, f.use(ctx, "Clear", cmp.Or(f.Page.Successor(primary), primary), match.Fill)
}

// put tries the values that a field has not had yet until it takes one, and reports whether it has.
func (f *filling) put(ctx context.Context, field *dom.Node, e *entry, names bool, complaint string) (bool, error) {
	values := guesses(field, complaint)
	switch {
	case names:
		values = nameGuesses(f.mark, field, complaint)
	case purposeOf(field) == match.Choose:
		if values = f.options(ctx, field); len(values) == 0 {
			return false, needsRecord{field.Name()}
		}
	case f.advised[field.Name()] != "":
		values = slices.Insert(values, 0, f.advised[field.Name()])
	}
	if complaint != "" && e.value != "" && !field.Required && !names && purposeOf(field) == match.Fill {
		values = []string{""}
	}
	err, tries := errNoWay, 0
	for _, value := range values {
		if field = f.Page.Successor(field); field == nil || tries == 2 {
			break
		} else if slices.Contains(e.tried, value) {
			continue
		}
		e.tried, tries = append(e.tried, value), tries+1
		var wording string
		if wording, err = f.wording(field, purposeOf(field)); err != nil {
			break
		}
		if err = f.do(ctx, setting(field, value, wording)); err == nil {
			if e.value, e.sentence = value, setting(field, value, cmp.Or(e.wording, wording)); value == "" {
				e.sentence = ""
			}
			return true, nil
		}
	}
	return false, map[bool]error{true: err}[e.sentence == ""]
}

// texts returns the typed values that hold the unique word, with the mark first.
func (f *filling) texts() (texts []string) {
	for _, id := range f.order {
		switch value := f.entries[id].value; {
		case f.attaches && strings.HasPrefix(f.entries[id].sentence, "Attach "):
			return []string{value}
		case strings.HasPrefix(value, f.mark):
			texts = slices.Insert(texts, 0, f.mark)
		case value == joined(f.mark):
			texts = slices.Insert(texts, 0, value)
		case strings.Contains(value, "${unique}") && !strings.HasPrefix(f.entries[id].sentence, "Choose "):
			texts = append(texts, value)
		}
	}
	return texts
}

// rewrite leaves the steps that the form would have needed had it been filled in rightly at once.
func (f *filling) rewrite(kept, sending int) {
	steps := slices.Clone(f.steps[:kept])
	for _, id := range f.order {
		if sentence := f.entries[id].sentence; sentence != "" {
			steps = append(steps, sentence)
		}
	}
	if f.write >= sending {
		f.write += len(steps) - sending
	} else if f.write >= kept {
		f.write = slices.Index(steps[kept:], f.steps[f.write]) + kept
	}
	f.steps = append(steps, f.steps[sending:]...)
}
