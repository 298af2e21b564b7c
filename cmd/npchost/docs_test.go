package main

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func readPage(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("../..", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// firstBlock returns a page's first fenced block in a language.
func firstBlock(t *testing.T, page, language string) string {
	t.Helper()
	return blockUnder(t, page, "", language)
}

func blockUnder(t *testing.T, page, heading, language string) string {
	t.Helper()
	_, section, _ := strings.Cut(readPage(t, page), heading)
	_, rest, found := strings.Cut(section, "```"+language+"\n")
	if !found {
		t.Fatalf("%s has no %s block", page, language)
	}
	block, _, _ := strings.Cut(rest, "```")
	return block
}

func TestTheManualsSceneAndBehaviourWork(t *testing.T) {
	skipIfShort(t)
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"s.toml": firstBlock(t, "docs/scenes.md", "toml"), "sentry.lua": firstBlock(t, "README.md", "lua")})
	writeFiles(t, dir, map[string]string{"expect.toml": blockUnder(t, "docs/scenes.md", "## `[[expect]]`", "toml")})
	for _, args := range [][2]string{{"check", "s.toml"}, {"test", "s.toml"}, {"test", "expect.toml"}, {"conform", "sentry.lua"}} {
		if out, diagnostics, status := npchost(t, args[0], filepath.Join(dir, args[1])); status != 0 {
			t.Errorf("%v: %s%s", args, out, diagnostics)
		}
	}
}

func TestTheManualsSmithWorks(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"s.toml": firstBlock(t, "docs/facts.md", "toml"), "smith.lua": firstBlock(t, "docs/facts.md", "lua")})
	for _, args := range [][]string{{"test", "s.toml"}, {"conform", "smith.lua", "--scenario", "reach", "--strict"}} {
		args[1] = filepath.Join(dir, args[1])
		if out, diagnostics, status := npchost(t, args...); status != 0 {
			t.Errorf("%v: %s%s", args, out, diagnostics)
		}
	}
}

func TestTheManualsClerkWorks(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"s.toml": firstBlock(t, "docs/places.md", "toml"), "clerk.lua": firstBlock(t, "docs/places.md", "lua")})
	for _, command := range []string{"check", "test"} {
		if out, diagnostics, status := npchost(t, command, filepath.Join(dir, "s.toml")); status != 0 {
			t.Errorf("%s: %s%s", command, out, diagnostics)
		}
	}
}

func TestTheREADMEShowsWhatTheDemoPrints(t *testing.T) {
	out, _, _ := npchost(t, "run")
	for line := range strings.Lines(firstBlock(t, "README.md", "text")) {
		if !strings.Contains(out, line) {
			t.Errorf("the demo does not print %q", line)
		}
	}
}

func proseOf(t *testing.T, page string) string {
	return regexp.MustCompile("(?ms)^```.*?^```").ReplaceAllString(readPage(t, page), "")
}

// anchorsOf returns the names that GitHub gives to a page's headings.
func anchorsOf(prose string) (anchors []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(prose, -1) {
		anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return anchors
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	pages, _ := fs.Glob(os.DirFS("../.."), "docs/*.md")
	index := readPage(t, "docs/README.md")
	for _, page := range append(pages, "README.md") {
		if name := path.Base(page); name != "README.md" && !strings.Contains(index, "("+name+")") {
			t.Errorf("docs/README.md does not list %s", name)
		}
		for _, link := range regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(proseOf(t, page), -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = path.Join(path.Dir(page), link[1])
			}
			if _, err := os.Stat(filepath.Join("../..", target)); err != nil {
				t.Errorf("%s links to %s, which is not there", page, target)
			} else if anchor != "" && !slices.Contains(anchorsOf(proseOf(t, target)), anchor) {
				t.Errorf("%s links to #%s, which %s lacks", page, anchor, target)
			}
		}
	}
}
