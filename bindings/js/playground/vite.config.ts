// With relative addresses, the built folder works under any path of any static host.
export default { base: "./" };
