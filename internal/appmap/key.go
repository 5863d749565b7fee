package appmap

import (
	"slices"
	"strings"
)

const keyJoint = " @ "

func keyOf(name, place string) string { return name + keyJoint + place }

// LinkKeys returns the keys that a link to an address may have.
func LinkKeys(address string) []string {
	return []string{keyOf("", Pattern(address)), keyOf("", Family(address))}
}

// Alike reports whether two keys are of one kind of action. Their addresses may differ in one part that names a record:
// one that a test gave, or one that is too far from the end to say what is done.
func Alike(a, b string) bool {
	name, placeA, _ := strings.Cut(a, keyJoint)
	other, placeB, _ := strings.Cut(b, keyJoint)
	partsA, partsB := strings.Split(strings.TrimSuffix(placeA, "/"), "/"), strings.Split(strings.TrimSuffix(placeB, "/"), "/")
	if name != other || len(partsA) != len(partsB) {
		return false
	}
	// A form with many fields is known by those.
	telling, differences := 2, 0
	if strings.Count(name, ",") > 2 {
		telling = 0
	}
	for i := range partsA {
		own := partsA[i] == anyPart && partsB[i] != "" || partsB[i] == anyPart && partsA[i] != ""
		if partsA[i] == partsB[i] || own && (name != "" || i < len(partsA)-1) {
			continue
		}
		if differences++; differences > 1 || i >= len(partsA)-telling || i < 2 {
			return false
		}
	}
	return true
}

// Keys is a set of kinds of action. The zero value is empty.
type Keys struct{ byName map[string][]string }

// Find returns the member that is Alike a key, or "".
func (k *Keys) Find(key string) string {
	name, _, _ := strings.Cut(key, keyJoint)
	if at := slices.IndexFunc(k.byName[name], func(member string) bool { return Alike(member, key) }); at >= 0 {
		return k.byName[name][at]
	}
	return ""
}

// Has reports whether a member is Alike a key.
func (k *Keys) Has(key string) bool { return k.Find(key) != "" }

// Add reports whether the key was new to the set.
func (k *Keys) Add(key string) bool {
	if k.Has(key) {
		return false
	}
	if k.byName == nil {
		k.byName = map[string][]string{}
	}
	name, _, _ := strings.Cut(key, keyJoint)
	k.byName[name] = append(k.byName[name], key)
	return true
}
