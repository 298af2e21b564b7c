cd "$(dirname "$0")" && asc keeper.ts --optimize --debug --outFile "$1"
