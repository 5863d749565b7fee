// Package repo holds the tests of the repository as a whole: the order of its imports, its manual, its install script and its action.
package repo
