package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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

func TestTheEmbeddingExampleRuns(t *testing.T) {
	imports := `"fmt"; "log"`
	for _, name := range []string{"abi", "abi/geom", "host", "host/scene", "plugins/lua", "plugins/wasm"} {
		imports += `; "` + module + name + `"`
	}
	dir := t.TempDir()
	code := strings.Replace(firstBlock(t, "docs/embedding.md", "go"), "keep.toml", "examples/keep/keep.toml", 1)
	writeFiles(t, dir, map[string]string{"main.go": "package main\nimport (" + imports + ")\nfunc main() {\n" + code + "}"})
	run := exec.CommandContext(t.Context(), "go", "run", filepath.Join(dir, "main.go"))
	run.Dir = "../.."
	if out, err := run.CombinedOutput(); err != nil || string(out) != "ada caught the hero\n" {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	readme := readPage(t, "README.md")
	for _, page := range append(pages, "../../README.md") {
		name := strings.TrimPrefix(filepath.ToSlash(page), "../../")
		if name != "README.md" && !strings.Contains(readme, "("+name+")") {
			t.Errorf("the README does not list %s", name)
		}
		prose := regexp.MustCompile("(?s)```.*?```").ReplaceAllString(readPage(t, name), "")
		for _, link := range regexp.MustCompile(`\]\(([^)#:]+)[)#]`).FindAllStringSubmatch(prose, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s links to %s, which is not there", name, link[1])
			}
		}
	}
}
