package pattern

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// inClass reports whether c matches % followed by a name, in the C locale.
func inClass(name, c byte) bool {
	if !isLetter(name) {
		return name == c
	}
	var in bool
	switch name | 0x20 {
	case 'a':
		in = isLetter(c)
	case 'c':
		in = c < ' ' || c == 0x7f
	case 'd':
		in = isDigit(c)
	case 'l':
		in = 'a' <= c && c <= 'z'
	case 'p':
		in = ' ' < c && c < 0x7f && !isLetter(c) && !isDigit(c)
	case 's':
		in = c == ' ' || '\t' <= c && c <= '\r'
	case 'u':
		in = 'A' <= c && c <= 'Z'
	case 'w':
		in = isLetter(c) || isDigit(c)
	case 'x':
		in = isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f'
	case 'z':
		in = c == 0
	default:
		return name == c
	}
	return in == (name >= 'a') // a capital names the opposite
}

// inSet reports whether c matches a whole set, brackets included.
func inSet(set string, c byte) bool {
	i, wanted := 1, true
	if set[1] == '^' {
		i, wanted = 2, false
	}
	for end := len(set) - 1; i < end; i++ {
		var in bool
		switch {
		case set[i] == '%':
			i++
			in = inClass(set[i], c)
		case set[i+1] == '-' && i+2 < end:
			in = set[i] <= c && c <= set[i+2]
			i += 2
		default:
			in = set[i] == c
		}
		if in {
			return wanted
		}
	}
	return !wanted
}
