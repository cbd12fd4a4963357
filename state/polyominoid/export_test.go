package polyominoid

var CountSquares = (*Graph).countSquares
