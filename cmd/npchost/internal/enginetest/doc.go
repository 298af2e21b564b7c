// Package enginetest runs the C library and its clients in real runtimes and engines. Its
// tests need the flag -engines, and the tools that .ci/tools.sh installs.
package enginetest
