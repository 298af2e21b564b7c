package scene

import (
	"errors"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/scene/internal/tomlpos"
)

// maxTOMLBytes bounds a scene or a mod.toml, inline rows included.
const maxTOMLBytes = 32 << 20

// readTOML returns a file's top table, or nil after adding a problem.
func readTOML(files *root, name string, found *problems) *table {
	shown := files.shown(name)
	data, err := files.ReadPath(name, maxTOMLBytes)
	var text string
	if err == nil {
		text, err = diag.DecodeText(shown, data)
	}
	if err != nil {
		found.add(err)
		return nil
	}
	places, tooDeep := tomlpos.Index(text)
	if tooDeep > 0 {
		found.add(diag.Errorf(shown, tooDeep, "this is nested deeper than the limit of %d", tomlpos.MaxDepth))
		return nil
	}
	var values map[string]any
	if _, err := toml.Decode(text, &values); err != nil {
		found.add(syntaxError(shown, text, err))
		return nil
	}
	return node{value: values, file: shown, place: places, found: found}.table()
}

func isTOML(name string) bool { return hasEnding(name, ".toml") }

const backslashHint = `in double quotes a backslash starts an escape, so write a path with / or in 'single quotes'`

func syntaxError(shown, text string, err error) error {
	parsed, ok := errors.AsType[toml.ParseError](err)
	if !ok {
		return diag.Errorf(shown, 0, "%v", err)
	}
	line, message := parsed.Position.Line, parsed.Message
	if lines := strings.Split(text, "\n"); line >= 1 && line <= len(lines) {
		switch {
		case !isTOML(shown):
			message += "; this is read as a scene, which is TOML, since its name has no ending of a level"
		case strings.Contains(message, "out of range for int64"):
			message += "; " + inexactHint
		case strings.HasPrefix(lines[line-1], "```"):
			message += "; take out the ``` lines, which came with the text when it was copied"
		case strings.ContainsAny(lines[line-1], "“”‘’"):
			message += `; use straight quotes, not curly ones`
		case strings.Contains(lines[line-1], `\`) && (strings.Contains(message, "escape") || strings.Contains(message, "hexadecimal")):
			message += "; " + backslashHint
		case strings.Contains(lines[line-1], "\u00a0"):
			message += "; this line has a no-break space"
		}
	}
	return diag.Errorf(shown, line, "%s", message)
}
