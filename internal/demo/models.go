package demo

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
)

type model struct {
	ID                   int
	Name, Material, File string
	Grams                int
	Public               bool
}

func sampleModels() []*model {
	return []*model{
		{ID: 1, Name: "Hexagon keyring", Material: "PLA", File: "keyring.stl", Grams: 6, Public: true},
		{ID: 2, Name: "Cable clip", Material: "PETG", File: "clip.stl", Grams: 3},
		{ID: 3, Name: "Spiral vase", Material: "PLA", File: "vase.3mf", Grams: 140, Public: true},
		{ID: 4, Name: "Phone stand", Material: "ABS", File: "stand.stl", Grams: 52},
	}
}

// Materials lists what a model can be printed in.
func (*visit) Materials() []string { return []string{"PLA", "PETG", "ABS", "Resin"} }

func listModels(v *visit) {
	query := strings.ToLower(v.Field("q"))
	v.Found = slices.DeleteFunc(slices.Clone(v.Account.Models), func(m *model) bool {
		return !strings.Contains(strings.ToLower(m.Name+" "+m.Material), query)
	})
	v.render(http.StatusOK, "models")
}

// findModel sets Model to a copy of the one in the address, or to a new one. It returns its place in the list, or -1.
func (v *visit) findModel() (at int, ok bool) {
	id := v.r.PathValue("id")
	at = slices.IndexFunc(v.Account.Models, func(m *model) bool { return strconv.Itoa(m.ID) == id })
	switch {
	case at >= 0:
		v.Model = new(*v.Account.Models[at])
	case id == "":
		v.Model = &model{Material: "PLA"}
	default:
		notFound(v)
	}
	return at, v.Model != nil
}

func editModel(v *visit) {
	if _, ok := v.findModel(); ok {
		v.render(http.StatusOK, "model")
	}
}

func saveModel(v *visit) {
	at, ok := v.findModel()
	if !ok {
		return
	}
	m := v.Model
	m.Name, m.Material, m.Public = v.Field("name"), v.Field("material"), v.Field("public") != ""
	m.Grams, _ = strconv.Atoi(v.Field("grams"))
	if file, header, err := v.r.FormFile("file"); err == nil {
		_ = file.Close()
		if !slices.Contains([]string{".stl", ".3mf", ".obj"}, strings.ToLower(path.Ext(header.Filename))) {
			v.refuse("model", "The file must be an STL, 3MF or OBJ model.")
			return
		}
		m.File = header.Filename
	}
	switch {
	case m.Name == "":
		v.refuse("model", "Give the model a name.")
	case m.Grams < 0 || !slices.Contains(v.Materials(), m.Material):
		v.refuse("model", "Choose a material, and a weight of zero or more.")
	case at >= 0:
		v.Account.Models[at] = m
		v.redirect("/models", "Saved "+m.Name+".")
	default:
		v.Account.lastID++
		m.ID = v.Account.lastID
		v.Account.Models = append(v.Account.Models, m)
		v.redirect("/models", "Added "+m.Name+".")
	}
}

func deleteModel(v *visit) {
	if at, ok := v.findModel(); ok {
		v.Account.Models = slices.Delete(v.Account.Models, at, at+1)
		v.redirect("/models", "The model was deleted.")
	}
}

func export(v *visit) {
	filename, format, quality := v.Field("filename"), v.Field("format"), v.Field("quality")
	if filename == "" || format == "" || quality == "" {
		v.answer(http.StatusUnprocessableEntity, FailingText)
		return
	}
	v.answer(http.StatusOK, fmt.Sprintf("Exported %s.%s (%s)", filename, strings.ToLower(format), quality))
}
