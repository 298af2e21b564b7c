package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/npchost/npchost/abi/diag"
)

// checkUploads gives a report for each thing in some folders.
func (c *conformer) checkUploads(ctx context.Context, dirs []string) error {
	var uploads []string
	for _, dir := range dirs {
		inDir, err := c.uploadsIn(dir)
		if err != nil {
			return diag.In(dir, 0, err)
		}
		uploads = append(uploads, inDir...)
	}
	if err := c.checkScenes(nil); err != nil {
		return err
	}
	for i, upload := range uploads {
		c.showProgress(fmt.Sprintf("upload %d of %d: %s", i+1, len(uploads), upload))
		report, err := c.vetter.Upload(ctx, upload)
		c.showProgress("")
		if err == nil {
			err = c.add(report)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *conformer) uploadsIn(dir string) (uploads []string, _ error) {
	info, err := os.Stat(dir)
	if err != nil || !info.IsDir() {
		return nil, errors.New("--each takes a folder of uploads, and there is no such folder")
	}
	entries, err := os.ReadDir(dir)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathErr.Err
	}
	for _, entry := range entries {
		upload := filepath.Join(dir, entry.Name())
		if strings.HasPrefix(entry.Name(), ".") {
			c.warnOnce(diag.Errorf(upload, 0, "it is hidden, so it is no upload and gets no verdict"))
		} else {
			uploads = append(uploads, upload)
		}
	}
	if len(uploads) == 0 {
		return nil, errors.New("the folder holds no upload")
	}
	return uploads, nil
}
