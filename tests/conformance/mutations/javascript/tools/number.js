module.exports = (text) => Number(/\d+/.exec(text)[0]) + 0;
