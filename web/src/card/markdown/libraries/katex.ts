// Keeps the style sheet out of the page until there is maths.
import "katex/dist/katex.min.css";

export { default } from "katex";
