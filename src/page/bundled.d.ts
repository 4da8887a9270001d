/** See scripts/page-script.ts. */
declare module '*?bundled' {
  const text: string;
  export default text;
}
