// Package repo holds the tests of the repository as a whole: the order of its imports, and its manual.
package repo
