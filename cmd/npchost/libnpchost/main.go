// Command libnpchost is the Go half of the C library, which build.sh makes. A game links
// only the front, which loads this and calls it on threads of its own.
package main

func main() {}
