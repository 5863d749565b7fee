package plainstep

// Button returns the button with this business name. Like every control, it is found by that name unless a locator is given.
func (p *Page) Button(name string, by ...Locator) Button {
	p.t.Helper()
	return newControl[Button](p, "button", name, by)
}

// Link returns the link with this business name.
func (p *Page) Link(name string, by ...Locator) Link {
	p.t.Helper()
	return newControl[Link](p, "link", name, by)
}

// Field returns the field with this business name.
func (p *Page) Field(name string, by ...Locator) Field {
	p.t.Helper()
	return newControl[Field](p, "field", name, by)
}

// TextArea returns the text area with this business name.
func (p *Page) TextArea(name string, by ...Locator) Field {
	p.t.Helper()
	return newControl[Field](p, "text area", name, by)
}

// Editor returns the editor with this business name.
func (p *Page) Editor(name string, by ...Locator) Field {
	p.t.Helper()
	return newControl[Field](p, "editor", name, by)
}

// Checkbox returns the checkbox with this business name.
func (p *Page) Checkbox(name string, by ...Locator) Checkbox {
	p.t.Helper()
	return newControl[Checkbox](p, "checkbox", name, by)
}

// Switch returns the switch with this business name.
func (p *Page) Switch(name string, by ...Locator) Switch {
	p.t.Helper()
	return newControl[Switch](p, "switch", name, by)
}

// RadioGroup returns the radio group with this business name.
func (p *Page) RadioGroup(name string, by ...Locator) RadioGroup {
	p.t.Helper()
	return newControl[RadioGroup](p, "radio group", name, by)
}

// Select returns the select with this business name.
func (p *Page) Select(name string, by ...Locator) Select {
	p.t.Helper()
	return newControl[Select](p, "select", name, by)
}

// Combobox returns the combobox with this business name.
func (p *Page) Combobox(name string, by ...Locator) Combobox {
	p.t.Helper()
	return newControl[Combobox](p, "combobox", name, by)
}

// Slider returns the slider with this business name.
func (p *Page) Slider(name string, by ...Locator) Slider {
	p.t.Helper()
	return newControl[Slider](p, "slider", name, by)
}

// DatePicker returns the date picker with this business name.
func (p *Page) DatePicker(name string, by ...Locator) DatePicker {
	p.t.Helper()
	return newControl[DatePicker](p, "date picker", name, by)
}

// FileInput returns the file input with this business name.
func (p *Page) FileInput(name string, by ...Locator) FileInput {
	p.t.Helper()
	return newControl[FileInput](p, "file input", name, by)
}

// Dialog returns the dialog with this business name.
func (p *Page) Dialog(name string, by ...Locator) Dialog {
	p.t.Helper()
	return newControl[Dialog](p, "dialog", name, by)
}

// Menu returns the menu with this business name.
func (p *Page) Menu(name string, by ...Locator) Menu {
	p.t.Helper()
	return newControl[Menu](p, "menu", name, by)
}

// Tabs returns the tabs with this business name.
func (p *Page) Tabs(name string, by ...Locator) Tabs {
	p.t.Helper()
	return newControl[Tabs](p, "tabs", name, by)
}

// Image returns the image with this business name.
func (p *Page) Image(name string, by ...Locator) Image {
	p.t.Helper()
	return newControl[Image](p, "image", name, by)
}

// Table returns the table with this business name.
func (p *Page) Table(name string, by ...Locator) Table {
	p.t.Helper()
	return newControl[Table](p, "table", name, by)
}

// Row returns the row that holds this name.
func (p *Page) Row(name string, by ...Locator) Element {
	p.t.Helper()
	return newControl[Element](p, "row", name, by)
}

// Cell returns the cell with this business name.
func (p *Page) Cell(name string, by ...Locator) Element {
	p.t.Helper()
	return newControl[Element](p, "cell", name, by)
}

// Tooltip returns the tooltip with this business name.
func (p *Page) Tooltip(name string, by ...Locator) Tooltip {
	p.t.Helper()
	return newControl[Tooltip](p, "tooltip", name, by)
}

// Label returns the text, heading or other plain element with this business name.
func (p *Page) Label(name string, by ...Locator) Element {
	p.t.Helper()
	return newControl[Element](p, "label", name, by)
}
