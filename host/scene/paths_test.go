package scene

import "testing"

func TestPathsJoinAcrossDrivesAndShares(t *testing.T) {
	for _, c := range [][3]string{
		{"C:/game", `mods\braver`, "C:/game/mods/braver"},
		{"C:/game", `D:\mods\braver\`, "D:/mods/braver"},
		{"C:/game", `D:\..\x.lua`, "D:/x.lua"},
		{"C:/game", `\mods`, "C:/mods"},
		{"C:/game", `..\..\x`, "C:/x"},
		{"C:/game", `\\server\share\mods\..\x`, "//server/share/x"},
		{"//server/share/game", "../../x", "//server/share/x"},
		{"//server/share", "x", "//server/share/x"},
		{"D:/", "x", "D:/x"},
		{"/home/game", "/opt/x", "/opt/x"},
		{"/home/game", "a:b.lua", "/home/game/a:b.lua"},
		{".", "./a//b/../c", "a/c"},
		{"../a", "../../b", "../../b"},
	} {
		if got := joinPath(c[0], cleanPath(c[1])); got != c[2] {
			t.Errorf("%s from %s is %s, want %s", c[1], c[0], got, c[2])
		}
	}
	for name, want := range map[string]string{"D:/x.lua": "D:/", "D:/": "D:/", "//server/share/x": "//server/share/", "x": "."} {
		if got := parentOf(name); got != want {
			t.Errorf("the folder of %s is %s, want %s", name, got, want)
		}
	}
}

func TestWhatLiesWithinAFolder(t *testing.T) {
	for _, c := range [][3]string{
		{"D:/mod", "d:/mod/a/b", "a/b"}, {"D:/", "D:/a", "a"}, {"D:/mod", "D:/mod", "."}, {"/", "/a", "a"}, {".", "a", "a"},
		{"//server/share/", "//SERVER/share/a", "a"},
		{"D:/mod", "C:/mod/a", ""}, {"D:/mod", "D:/mod2/a", ""}, {"/mod", "D:/mod/a", ""}, {".", "../a", ""}, {".", "/a", ""},
		{".", "D:/a", ""}, {"..", "../../a", ""}, {"//server/share/a", "//server/other/a/b", ""},
	} {
		if got, isWithin := pathWithin(c[0], c[1]); isWithin != (c[2] != "") || isWithin && got != c[2] {
			t.Errorf("%s in %s gives %q, %v", c[1], c[0], got, isWithin)
		}
	}
}
