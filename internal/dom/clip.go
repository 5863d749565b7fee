package dom

// ShownPlace returns the part of the element's place that the scrolling boxes around it let show, which may be empty.
func (n *Node) ShownPlace() Box {
	place := n.Place()
	for around := n.Parent; around != nil; around = around.Parent {
		if (around.HasAttr(":scroll") || around.HasAttr(":sideways")) && around.Tag != "html" && around.Tag != "body" {
			x, y := max(place.X, around.Box.X), max(place.Y, around.Box.Y)
			place = Box{x, y, max(0, min(place.Right(), around.Box.Right())-x), max(0, min(place.Bottom(), around.Box.Bottom())-y)}
		}
	}
	return place
}
