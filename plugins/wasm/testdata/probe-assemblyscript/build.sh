cd "$(dirname "$0")" && asc probe.ts --debug --outFile "$1"
