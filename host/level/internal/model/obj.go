package model

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
)

const maxFaceCorners = 10_000

// objReader goes over the text twice: to count, so that limits hold before memory
// is taken, and then to read.
type objReader struct {
	vertexCount, triangleCount int
	vertices                   []geom.Vec3
	triangles                  []geom.Triangle
	face                       []geom.Vec3
	cutter                     cutter
}

func readOBJ(name string, data []byte) ([]geom.Triangle, error) {
	// Names and comments may be in any code page, as nothing reads them.
	if !utf8.Valid(data) && !bytes.HasPrefix(data, []byte("\xff\xfe")) && !bytes.HasPrefix(data, []byte("\xfe\xff")) {
		data = bytes.ToValidUTF8(data, []byte("?"))
	}
	text, err := diag.DecodeText(name, data)
	if err != nil {
		return nil, err
	}
	r := objReader{cutter: cutter{work: maxCuttingWork}}
	if err := eachStatement(name, text, r.count); err != nil {
		return nil, err
	}
	r.vertices = make([]geom.Vec3, 0, r.vertexCount)
	r.triangles = make([]geom.Triangle, 0, r.triangleCount)
	if err := eachStatement(name, text, r.read); err != nil {
		return nil, err
	}
	return r.triangles, nil
}

// eachStatement visits the lines without their comments, joining those that a backslash continues.
func eachStatement(name, text string, visit func(keyword, rest string) error) error {
	var joined strings.Builder
	for number, first := 1, 1; text != ""; number++ {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		line, _, _ = strings.Cut(line, "#")
		line, continues := strings.CutSuffix(strings.TrimSpace(line), `\`)
		if continues || joined.Len() > 0 {
			joined.WriteString(line)
			joined.WriteByte(' ')
			if continues && text != "" {
				continue
			}
			line = joined.String()
			joined.Reset()
		}
		if err := visit(nextWord(line)); err != nil {
			return diag.Errorf(name, first, "%v", err)
		}
		first = number + 1
	}
	return nil
}

func nextWord(text string) (word, rest string) {
	start := 0
	for start < len(text) && text[start] <= ' ' {
		start++
	}
	end := start
	for end < len(text) && text[end] > ' ' {
		end++
	}
	return text[start:end], text[end:]
}

func (r *objReader) count(keyword, rest string) error {
	switch keyword {
	case "v":
		if r.vertexCount++; r.vertexCount > maxCorners {
			return fmt.Errorf("the model has more than the limit of %d vertices", maxCorners)
		}
	case "f":
		corners := 0
		for word, rest := nextWord(rest); word != ""; word, rest = nextWord(rest) {
			corners++
		}
		if corners > maxFaceCorners {
			return fmt.Errorf("this face has more than the limit of %d corners; export the model as triangles", maxFaceCorners)
		}
		if r.triangleCount += max(corners-2, 0); r.triangleCount > MaxTriangles {
			return errTooManyTriangles
		}
	case "surf":
		return errors.New("curved surfaces are not read; export them as a mesh")
	}
	return nil
}

func (r *objReader) read(keyword, rest string) error {
	switch keyword {
	case "v":
		return r.readVertex(rest)
	case "f":
		return r.readFace(rest)
	}
	return nil
}

// readVertex passes over the weight or colour that may follow the position.
func (r *objReader) readVertex(rest string) error {
	var xyz [3]float64
	for axis := range xyz {
		var word string
		if word, rest = nextWord(rest); word == "" {
			return errors.New("a vertex needs three numbers")
		}
		value, err := strconv.ParseFloat(word, 64)
		if err != nil {
			// Export scripts for Unity write a comma where the machine's language does.
			value, err = strconv.ParseFloat(strings.Replace(word, ",", ".", 1), 64)
		}
		if err != nil || !inRange(value) {
			return fmt.Errorf("%.40q is not a number between %g and %g", word, -maxCoordinate, maxCoordinate)
		}
		xyz[axis] = value
	}
	r.vertices = append(r.vertices, geom.Vec3{X: xyz[0], Y: xyz[1], Z: xyz[2]})
	return nil
}

func (r *objReader) readFace(rest string) (err error) {
	r.face = r.face[:0]
	for word, rest := nextWord(rest); word != ""; word, rest = nextWord(rest) {
		digits, _, _ := strings.Cut(word, "/")
		number, err := strconv.Atoi(digits)
		if err != nil {
			return fmt.Errorf("%.40q is not the number of a vertex", word)
		}
		index := number - 1
		if number < 0 {
			index = len(r.vertices) + number
		}
		if index < 0 || index >= len(r.vertices) {
			return fmt.Errorf("there is no vertex %d: they count from 1, and %d come before this line", number, len(r.vertices))
		}
		r.face = append(r.face, r.vertices[index])
	}
	r.triangles, err = r.cutter.cut(r.triangles, r.face)
	return err
}
