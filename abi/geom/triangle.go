package geom

// Triangle is one face of a level. Its corners run anticlockwise when seen
// from the side that it faces, with y up and right-handed axes, as in OBJ and
// glTF.
type Triangle [3]Vec3
