package match

func nearestShape(string) string { return "" }
