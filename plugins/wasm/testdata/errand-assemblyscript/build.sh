cd "$(dirname "$0")" && asc errand.ts --optimize --debug --outFile "$1"
