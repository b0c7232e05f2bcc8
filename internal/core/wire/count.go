package wire

// Count gives how many objects JSON text holds, and about how many values, without
// decoding it. Three bytes of "{}," can become a struct of three hundred, so a limit
// on bytes alone does not bound the memory that decoding takes.
func Count(data []byte) (objects, values int) {
	inString := false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '"':
			inString = !inString
		case c == '\\':
			i++
		case inString:
		case c == '{':
			objects++
			values++
		case c == '[' || c == ',':
			values++
		}
	}
	return objects, values
}
