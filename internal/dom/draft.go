package dom

// markDrafts marks the text of the editors that a step has typed into. Until the page shows it elsewhere, it is not sent.
func (s *Snapshot) markDrafts() {
	for _, n := range s.Nodes {
		if n.flags&flagDraft == 0 {
			continue
		}
		editor := n
		if n.Family == Editor && n.Handle != nil {
			editor = n.Handle
			editor.flags |= flagDraft
		}
		for i := editor.firstRun; i < editor.endRun; i++ {
			s.runs[i].flags |= runDraft
		}
	}
}

func withoutDrafts(runs []run) []run {
	return hide(runs, func(r run) bool { return r.flags&runDraft != 0 })
}

// InDraft reports whether the element is, or lies in, a field that a step has typed into.
func (n *Node) InDraft() bool {
	return n.Closest(func(a *Node) bool { return a.flags&flagDraft != 0 }) != nil
}

// Editing reports whether the element is a visible field that holds text.
func (n *Node) Editing() bool { return n.Editable && n.Shown() && n.Value != "" }
