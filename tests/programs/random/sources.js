// Prints one value from each usual source of randomness, a line to each.
console.log("random", Math.random());
console.log("date", Date.now());
