cd "$(dirname "$0")" && asc listener.ts --optimize --debug --outFile "$1"
