package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/scene"
)

// prepare refuses a wrong call before any plugin is blamed for it.
func (c *conformer) prepare() error {
	if err := c.prepareOutputs(output{"--junit", c.junit, junitFile()}, output{"--html", c.html, htmlFile()}); err != nil {
		return err
	}
	if c.vetter.Timeout < 0 {
		return errors.New("--timeout cannot be below 0")
	}
	c.vetter.Loading = c.sceneOptions(c.mods)
	if _, err := scene.NewLibrary(c.vetter.Loading); err != nil {
		return err
	}
	given := map[string]abi.Value{}
	for _, param := range c.params {
		name, text, ok := strings.Cut(param, "=")
		if !ok {
			return fmt.Errorf("--param %s: expected NAME=VALUE", param)
		}
		var value abi.Value
		if value.UnmarshalJSON([]byte(text)) != nil {
			value = abi.String(text)
		}
		given[name] = value
	}
	c.vetter.Options.Params = abi.Table(given)
	return nil
}

// checkScenes refuses a --scene that loads neither by itself nor with one of the plugins, which it may need.
func (c *conformer) checkScenes(plugins []scene.Found) error {
	for _, file := range c.vetter.SceneFiles {
		s, err := c.loadScene([]string{file}, c.vetter.Loading)
		if err == nil && len(s.Config().NPCs) == 0 {
			return diag.Errorf(file, 0, "the scene has no NPC whose part a plugin could take")
		}
		if err == nil {
			continue
		}
		var withPlugins []error
		for _, found := range plugins {
			_, problem := found.LoadInto(file)
			withPlugins = append(withPlugins, problem)
		}
		if !slices.Contains(withPlugins, nil) {
			return err
		}
	}
	return nil
}

// checkParams refuses a --param that no plugin has. One that does not load might have it.
func (c *conformer) checkParams(plugins []scene.Found) error {
	if len(c.params) == 0 {
		return nil
	}
	declared, allLoad := paramsOf(plugins)
	for name := range c.vetter.Options.Params.Fields() {
		if allLoad && !slices.Contains(declared, name) {
			return fmt.Errorf("--param %s: no plugin here has this parameter%s", name, diag.DidYouMean(name, declared))
		}
	}
	return nil
}

func paramsOf(plugins []scene.Found) (declared []string, allLoad bool) {
	for _, found := range plugins {
		names, library, err := found.Behaviours()
		if err != nil {
			return nil, false
		}
		for _, name := range names {
			plugin, err := library.Plugin(name)
			if err != nil {
				return nil, false
			}
			for _, param := range plugin.Manifest().Params {
				declared = append(declared, param.Name)
			}
		}
	}
	return declared, len(plugins) > 0
}
