package main

import (
	"context"
	"errors"
	"os"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/scene"
)

// forEach does a job on all that each argument stands for. One failure does not stop the
// rest, and the worst gives the exit status.
func (a *app) forEach(ctx context.Context, args []string, kinds scene.Kind, mods []string, job func(scene.Found) exitStatus) error {
	var worst exitStatus
	for _, arg := range args {
		if err := refuseBuiltInManor(arg); err != nil {
			a.report(err)
			worst = statusBadInput
			continue
		}
		isEmpty := true
		for found := range scene.Find(arg, kinds, a.sceneOptions(mods)) {
			if err := ctx.Err(); err != nil {
				return err
			}
			isEmpty, worst = false, max(worst, job(found))
		}
		if isEmpty {
			a.report(diag.In(arg, 0, nothingIn(arg)))
			worst = statusBadInput
		}
	}
	if worst != 0 {
		return worst
	}
	return nil
}

// nothingIn says why a path stands for nothing. The only such file is a mod's behaviour.
func nothingIn(name string) error {
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return errors.New("the folder holds no scene, mod or plugin")
	}
	return errors.New("no scene of its mod uses this behaviour")
}

// loadFound is loadScene for a scene that was found.
func (a *app) loadFound(found scene.Found) (*scene.Scene, error) {
	if err := refuseOtherKinds(found.Path); err != nil {
		return nil, err
	}
	return a.withWarnings(found.Scene())
}

func (a *app) withWarnings(s *scene.Scene, err error) (*scene.Scene, error) {
	if err != nil {
		return nil, err
	}
	for _, warning := range s.Warnings {
		a.reportAs("warning: ", warning)
	}
	return s, nil
}
