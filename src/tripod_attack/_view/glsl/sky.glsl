varying vec3 way, glow;

#ifdef VERTEX
uniform mat4 p3d_ViewProjectionMatrix;
attribute vec4 p3d_Vertex;

void main() {
    way = p3d_Vertex.xyz;
    glow = haze(way);
    gl_Position = p3d_ViewProjectionMatrix * vec4(eye.xyz + way * 450.0, 1.0);
}

#else
uniform sampler2D p3d_Texture0;

void main() {
    vec3 look = normalize(way);
    vec3 cloud = texture2D(p3d_Texture0, look.xy / (1.0 + abs(look.z)) * 0.5 + 0.5).rgb;
    float near_moon = 0.012 / (1.014 - dot(look, MOON));
    vec3 colour = glow * (0.62 - 0.3 * look.z + 0.16 * cloud.r + 0.5 * cloud.g)
        + sqrt(moon_tint.rgb) * (near_moon * (0.85 - 0.6 * cloud.r) + sqrt(near_moon) * cloud.g * 0.75)
        + cloud.b * 0.8 * (1.0 - moon_tint.w);
    float clear = smoothstep(0.06, 0.42, look.z) * min(0.025 / screen.w, 1.0);
    gl_FragColor = vec4(framed(mix(glow, colour, clear)), 1.0);
}
#endif
