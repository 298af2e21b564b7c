package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
)

const maxPairsBytes = 64 << 20

func readPairs(name string) ([]navcore.Request, error) {
	data, err := readFile(name, maxPairsBytes)
	if err != nil {
		return nil, err
	}
	return parsePairs(name, data)
}

// parsePairs passes over blank lines, and those that start with "#".
func parsePairs(name string, data []byte) (pairs []navcore.Request, _ error) {
	text, err := diag.DecodeText(name, data)
	if err != nil {
		return nil, err
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		pair, err := parsePair(line)
		if err != nil {
			return nil, diag.In(name, number, err)
		}
		pairs = append(pairs, pair)
	}
	if pairs == nil {
		return nil, diag.Errorf(name, 0, "the file has no pairs of points")
	}
	return pairs, nil
}

func parsePair(line string) (navcore.Request, error) {
	n := make([]float64, 0, 6)
	for field := range strings.FieldsFuncSeq(line, unicode.IsSpace) {
		number, isCoordinate := parseCoordinate(strings.TrimSuffix(field, ","))
		if !isCoordinate {
			return navcore.Request{}, fmt.Errorf("%.40q is not a coordinate; write numbers such as 3.5, with spaces between", field)
		}
		if n = append(n, number); len(n) == cap(n) {
			return navcore.Request{From: geom.Vec3{X: n[0], Y: n[1], Z: n[2]}, To: geom.Vec3{X: n[3], Y: n[4], Z: n[5]}}, nil
		}
	}
	return navcore.Request{}, fmt.Errorf("a line starts with 6 numbers, the x, y and z of two points, but this has %d", len(n))
}

func parseCoordinate(text string) (float64, bool) {
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil && geom.InRange(geom.XZ(number, 0))
}

func (a *app) answerPairs(ctx context.Context, ground *pathGround, pairs []navcore.Request) error {
	out := bufio.NewWriter(a.stdout)
	for _, pair := range pairs {
		if ctx.Err() != nil {
			break
		}
		if path := ground.find(pair); path.Status == navcore.Found {
			fmt.Fprintf(out, "%.3f\n", path.Length)
		} else {
			fmt.Fprintln(out, -1)
		}
	}
	return errors.Join(out.Flush(), ctx.Err())
}
